"""Trees, grammars and the algorithms on them. NumPy and numba only."""
