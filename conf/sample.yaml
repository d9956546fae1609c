n: 10
seed: 0
draw: false  # true draws each tree as text
output: null  # an .svg file with the trees drawn, or any other file for one skeleton a line

checkpoint: null  # a folder that gvae.train wrote; null is the bundled model
device: auto  # auto, cpu, cuda or cuda:N
