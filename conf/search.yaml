defaults:
  - parser: builtin
  - _self_

query: null  # a sentence, a tag sequence or a tree; null only makes the index
k: 10
index: null  # a folder that keeps the encoded input; once it is made, input= may be left out
format: text  # text or jsonl
input: null  # text or one structure a line, or a CSV, TSV, Excel, JSON or COCO file; - is stdin
column: null  # the column with the text; null is caption, sentence or text
workers: 1
backend: loky  # loky for this machine, ray for a Ray cluster

checkpoint: null  # a folder that gvae.train wrote; null is the bundled model
device: auto  # auto, cpu, cuda or cuda:N
