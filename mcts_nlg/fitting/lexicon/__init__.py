"""Building the English lexicon, from dictionaries and from parsed text."""
