"""Sentences from triples, by Monte Carlo tree search."""
