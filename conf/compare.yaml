defaults:
  - parser: builtin
  - _self_

a: null  # text or one structure a line, or a CSV, TSV, Excel, JSON or COCO file; - is stdin
b: null
rules: 10  # how many of the rules that differ are shown
seed: 0  # of the draws behind the intervals
format: text  # text or json
column: null  # the column with the text; null is caption, sentence or text
workers: 1
backend: loky  # loky for this machine, ray for a Ray cluster

checkpoint: null  # a folder that gvae.train wrote; null is the bundled model
device: auto  # auto, cpu, cuda or cuda:N
