"""Further shapes for retrieved phrases, which only an example calls for."""

from gvae.syntax.flat import LABEL_IDS
from mcts_nlg.english import lexicon
from mcts_nlg.grammar import tokens
from mcts_nlg.grammar.clause import Clause
from mcts_nlg.grammar.marks import ROLES, bits
from mcts_nlg.grammar.roles import inflected
from mcts_nlg.grammar.rules import RuleList, Rules, Speller

_FORMS = ("base", "third", "plain", "past", "ing")
_SLOTS = ("@also<ing>", "@intent<ing>", "@scene", "@way", "@partner<subject>", "@partner<object>", "@measure<subject>")
_ARTICLE = LABEL_IDS["DT"] << 2 | tokens.WORD
_LEAST_NESTED = 0.01  # Lighter phrases are not worth a variant.


def add_variants(own: RuleList, speller: Speller, found: Rules, clause: Clause) -> None:
    slots = {own.symbols[slot]: slot for slot in _SLOTS}
    for (symbol, first, end, *notes), weight in zip(found.heads.tolist(), found.weights.tolist(), strict=True):
        if slot := slots.get(symbol):
            for variant, run in _variants(slot, found.tokens[first:end].tolist(), weight, own, speller):
                own.add(variant, run, weight, *notes)
    for role in ROLES:
        part = clause.part(role)
        if part and part.noun.kind == "person" and part.style in ("common", "name"):
            alias = [("DT", "a"), ("NN", "guest" if part.noun.singular == "visitor" else "visitor")]
            own.add(f"@alias<{role}>", tokens.phrase("NP", *speller.tokens(alias)), 0.1, bits(f"extras {role}_one"))


def _variants(slot: str, run: list[int], weight: float, own: RuleList, speller: Speller) -> list[tuple[str, list[int]]]:
    if slot.startswith("@measure"):  # "A herd of cows is", but not "a couple of cows is".
        return [("@unit", run)] * ("couple" not in speller.words(run))
    if slot.startswith("@partner"):
        return [(slot.replace("@", "@bare_"), run[2:-1] if run[1] & tokens.SHAPE == _ARTICLE else run[1:-1])]
    place = run[1:] if slot.endswith("<ing>") else run
    can_nest = weight > _LEAST_NESTED and place[:3:2] == [tokens.opening("PP"), tokens.opening("NP")]

    def nested(symbol: str) -> list[int]:
        """Turn "on a bench" into "on [a bench in a park]"."""
        return [*place[:2], *tokens.phrase("NP", *place[2:-1], own.token(symbol)), place[-1]]

    if not slot.endswith("<ing>"):
        variants = [("@nested", nested("inner")), ("@around", nested("verb_phrase<ing>"))] if can_nest else []
        return variants if slot == "@scene" else variants[:1]
    verb, term = lexicon.read_verb(speller.spelling(run[0]))[-1], run[0] & -1 << tokens.TERM_SHIFT
    variants = []
    for form in (form for form in _FORMS if inflected(verb, form)[1] in speller.model.word_ids):
        head = speller.token(*inflected(verb, form)) | term
        variants += [(slot.replace("ing", form), [head, *run[1:]])] * (form != "ing")
        variants += [(f"@also_around<{form}>", [head, *nested("verb_phrase<ing>")])] if can_nest else []
    return variants
