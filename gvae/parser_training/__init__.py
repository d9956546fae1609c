"""Training and scoring the built-in parser, and making the sentences that its treebanks lack."""
