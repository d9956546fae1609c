name: builtin
path: null  # a folder that gvae.train_parser wrote; null is the bundled parser
device: auto  # auto, cpu, cuda or cuda:N
