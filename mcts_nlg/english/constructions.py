"""The constructions that `use` and `avoid` can name. A rule of the grammar belongs to one by having its name."""

# Each one, and whether it comes only when an option, an example or a text asks for it.
CONSTRUCTIONS = {
    "passive": False,
    "short-passive": True,
    "double-object": False,
    "prepositional-dative": False,
    "particle-shift": False,
    "subject-relative": False,
    "object-relative": False,
    "reduced-relative": False,
    "participle": False,
    "coordination": False,
    "appositive": False,
    "possessive": False,
    "fronting": False,
    "topicalisation": True,
    "cleft": True,
    "pseudo-cleft": True,
    "existential": False,
    "locative-inversion": True,
    "tag-question": True,
    "that-omission": False,
}
FOCUSING = frozenset({"cleft", "pseudo-cleft", "topicalisation"})  # those that pick out one part
