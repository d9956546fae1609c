defaults:
  - parser: builtin
  - _self_

split: test  # test or val, of the data that the model was trained on
input: null  # a treebank, or strings of the grammar, to measure on in place of that split
seed: 0
format: text  # text or jsonl
data:
  path: null  # where the training file is now, if it has moved

checkpoint: null  # a folder that gvae.train wrote; null is the bundled model
device: auto  # auto, cpu, cuda or cuda:N
