# @package _global_
# The default run in batches four times as large: as many trees, in a quarter of the steps.
data:
  batch_size: 768
trainer:
  max_steps: 4500
  val_check_interval: 1500
model:
  learning_rate: 0.008
