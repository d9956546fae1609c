defaults:
  - parser: builtin
  - _self_

input: null  # plain text, or a CSV, TSV, Excel, JSON or COCO file, gzipped or not; - is stdin
output: null  # .tsv or .csv for rows of id, sentence and tree; .mrg or .txt for trees alone; add .gz to compress
column: null  # the column with the text; null is caption, sentence or text
workers: 1
backend: loky  # or ray
