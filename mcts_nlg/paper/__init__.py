"""Kumagai et al.'s sentence generation by tree search, weaknesses included. See docs/paper-mcts.md."""
