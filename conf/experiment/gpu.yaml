# @package _global_
# The default run in batches six times as large: as many trees, in a sixth of the steps. It has not been tuned.
data:
  batch_size: 768
model:
  pairs: 6  # as many exact distances a batch as the default has
  learning_rate: 0.008
trainer:
  max_steps: 5000
  val_check_interval: 1000
