defaults:
  - parser: builtin
  - _self_

text: null  # one sentence or several
input: null  # or a file, in any format that gvae.prepare reads; - is stdin
column: null  # the column with the text; null is caption, sentence or text
skeleton: false  # true leaves out the words
