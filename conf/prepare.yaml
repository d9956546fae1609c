defaults:
  - parser: builtin
  - _self_

input: null  # COCO's annotation .json; .csv, .tsv or .jsonl; or text with one sentence a line; each may be gzipped
output: null  # .tsv or .csv for rows of id, sentence and tree; .mrg or .txt for trees alone; add .gz to compress
column: null  # the column with the text; null is caption, sentence or text
workers: 1
backend: loky  # or ray
