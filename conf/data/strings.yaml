# Any context-free grammar: data.grammar is a file in NLTK's notation, and data.path has one string a line.
defaults:
  - default

is_strings: true
max_steps: 400
