input: null  # a treebank with words; or a folder of NAME.train.EXT files to train on and NAME.val.EXT to report on
output: null  # the folder for the parser
overwrite: false  # true replaces a parser that is already there
device: auto  # auto, cpu, cuda or cuda:N

epochs: 12
batch_tokens: 8000
learning_rate: 0.005  # the peak; it falls linearly to zero
dropout: 0.1
balance: 0.4  # an epoch shows a file (trees in the largest / its own trees) ** balance times
augmented_share: 0.25  # made questions, passives and so on in an epoch, per real tree; 0 for none
retag_to: true  # tag the preposition "to" IN, as the caption trees do, even where a treebank has TO
seed: 0

size:
  word: 112  # the embedding of a known word
  feature: 64  # the embedding of suffixes, prefix, shape and dictionary class
  n_buckets: 8192  # the rows that those features hash into
  hidden: 128  # each direction of the LSTM
  n_layers: 4
  span: 192
  shortcuts: true  # each layer after the first adds to its input
