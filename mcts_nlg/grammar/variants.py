"""Further shapes for retrieved phrases, which only an example calls for."""

from gvae.syntax.flat import LABEL_IDS
from mcts_nlg.english import lexicon
from mcts_nlg.grammar import tokens
from mcts_nlg.grammar.clause import Clause
from mcts_nlg.grammar.marks import ROLES, bits
from mcts_nlg.grammar.roles import inflected
from mcts_nlg.grammar.rules import RuleList, Rules, Speller

_FORMS = ("base", "third", "plain", "past")
_ARTICLE = LABEL_IDS["DT"] << 2 | tokens.WORD


def add_variants(own: RuleList, speller: Speller, found: Rules, clause: Clause) -> None:
    names = {
        own.symbols[name]: name
        for name in ("@also<ing>", "@intent<ing>", "@scene", "@way", "@partner<subject>", "@partner<object>")
    }
    for (symbol, first, end, *notes), weight in zip(found.heads.tolist(), found.weights.tolist(), strict=True):
        if (slot := names.get(symbol)) is None:
            continue
        run = found.tokens[first:end].tolist()
        if slot.endswith("<ing>"):
            verb = lexicon.read_verb(speller.spelling(run[0]))[-1]
            term = run[0] & -1 << tokens.TERM_SHIFT
            for form in _FORMS:
                if inflected(verb, form)[1] in speller.model.word_ids:
                    own.add(
                        slot.replace("ing", form),
                        [speller.token(*inflected(verb, form)) | term, *run[1:]],
                        weight,
                        *notes,
                    )
        elif slot.startswith("@partner"):
            own.add(
                slot.replace("@", "@bare_"),
                run[2:-1] if run[1] & tokens.SHAPE == _ARTICLE else run[1:-1],
                weight,
                *notes,
            )
        elif run[0] == tokens.opening("PP") and run[2] == tokens.opening("NP") and weight > 0.01:
            # "on a bench" becomes "on [a bench in a park]".
            own.add(
                "@nested", [*run[:2], *tokens.phrase("NP", *run[2:-1], own.token("inner")), run[-1]], weight, *notes
            )
    for role in ROLES:
        part = clause.part(role)
        if part and part.noun.kind == "person" and part.style in ("common", "name"):
            alias = tokens.phrase(
                "NP",
                speller.token("DT", "a"),
                speller.token("NN", "visitor" if part.noun.singular != "visitor" else "guest"),
            )
            own.add(f"@alias<{role}>", alias, 0.1, bits(f"extras {role}_one"))
