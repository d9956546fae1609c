defaults:
  - parser: builtin
  - _self_

input: null  # text or one structure a line, or a CSV, TSV, Excel, JSON or COCO file; - is stdin
column: null  # the column with the text; null is caption, sentence or text
workers: 1
backend: loky  # loky for this machine, ray for a Ray cluster
output: null  # a .npy file

checkpoint: null  # a folder that gvae.train wrote; null is the bundled model
device: auto  # auto, cpu, cuda or cuda:N
