defaults:
  - uct

# Draw all sentences before any is scored, and only then rank them.
rounds: 1
round_size: 1200
