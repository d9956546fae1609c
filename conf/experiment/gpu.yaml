# @package _global_
# For long sentences: a wider code, a larger decoder, and nine times the default's trees. It has not been tuned.
data:
  n_rules: 512
  batch_size: 1536
  grafted: 0.3
  between: 0.6
model:
  latent: 384
  bound: 512
  decoder_scale: 2
  hidden: 384
  cosine_weight: 4000.0
  learning_rate: 0.005
trainer:
  max_steps: 20000
  val_check_interval: 5000
checkpoint_every: 2500
