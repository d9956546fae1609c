"""English words: inflection, agreement, articles, countability, and the parts of a triple."""
