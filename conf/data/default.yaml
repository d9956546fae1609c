path: null  # a treebank file or folder to use in place of the bundled skeletons
grammar: null  # see data=strings
is_strings: false
sources:  # the bundled skeletons, and each one's share of the training draws
  coco: 0.33
  snli: 0.05
  prose: 0.5
  long: 0.05
  masc: 0.03
  generator: 0.04

test_share: 0.1  # of `path`; copies of a tree, and trees with one id, stay in one split
val_share: 0.02
split_seed: 0

max_steps: 200  # the most rules that a tree may take
n_rules: 320  # the commonest rules, which are kept whole
glue: true  # spell every other rule child by child; false leaves out the trees that need one
words: null  # keep only sentences of this length, such as [8,12]
n_sentences: 0  # keep only so many; 0 is all
from_tags: false  # true replaces each tree by the Viterbi parse of its tags

batch_size: 128
count_power: 0.5  # draw skeletons by this power of their counts
in_epochs: false  # true goes through all the sentences in shuffled order instead
grafted: 0.15  # the share of each batch that gets a subtree from another tree
mutated: 0.1  # the share that gets one random edit (English only)
joined: 0.04  # the share that is two long trees made one, for sentences longer than the data's (English only)
between: 1.0  # points on the lines between codes, per tree
workers: null  # processes that make batches; null is none on a CPU, and up to 12 for a GPU
