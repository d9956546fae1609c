defaults:
  - coco

max_steps: 32
glue: false
words: [8, 12]
n_sentences: 6668
from_tags: true
batch_size: 500
in_epochs: true
grafted: 0.0
mutated: 0.0
between: 0.0
