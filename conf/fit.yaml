data:
  path: null      # trees with words: a treebank, the output of gvae.prepare, or a folder of them
prose:
  path: null      # trees of general prose, whose trigrams judge the content that data.path does not describe
vectors:
  path: null      # word2vec vectors to use for experiment=paper and paraphrase=true; trained on the trees if unset
output: null      # the folder to write; outputs/generator if unset
overwrite: false  # true replaces a generator that is there
