"""Following an example's syntax. The only part of generation that loads torch."""
