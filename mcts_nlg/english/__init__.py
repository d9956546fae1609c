"""English words: inflection, auxiliaries, articles, countability and frames."""
