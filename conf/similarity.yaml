defaults:
  - parser: builtin
  - _self_

a: null  # a sentence, a tag sequence or a tree
b: null
measure: cosine  # cosine of the codes, or distance: the exact number of edits between the trees

checkpoint: null  # a folder that gvae.train wrote; null is the bundled model
device: auto  # auto, cpu, cuda or cuda:N
