"""The grammar of one request: clause rules from a file, and words from the triple and the fitted tables."""
