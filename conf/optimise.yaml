score: null  # module:function, from a list of trees to a number for each; higher is better
budget: 5000  # the most trees that are scored
seed: 0
n: 10  # how many of the best are printed
format: text  # text or jsonl

checkpoint: null  # a folder that gvae.train wrote; null is the bundled model
device: auto  # auto, cpu, cuda or cuda:N
