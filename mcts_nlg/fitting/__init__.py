"""Trees to the arrays of a generator. The only home of gensim."""
