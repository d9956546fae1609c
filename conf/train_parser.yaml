input: null  # a treebank with words; or a folder of NAME.train.EXT files to train on and NAME.val.EXT to report on
output: null  # the folder for the parser
overwrite: false  # true replaces a parser that is already there
device: auto  # auto, cpu, cuda or cuda:N

epochs: 12
batch_tokens: 1280
learning_rate: 0.004  # the peak; it falls linearly to zero
dropout: 0.2
balance: 0.4  # an epoch shows a file (trees in the largest / its own trees) ** balance times
augmented_share: 0.2  # made questions, passives and so on in an epoch, per real tree; 0 for none
seed: 0

size:
  word: 96  # the embedding of a known word
  feature: 64  # the embedding of suffixes, prefix, shape and dictionary class
  n_buckets: 4096  # the rows that those features hash into
  hidden: 192  # each direction of the LSTM
  n_layers: 2
  span: 192
