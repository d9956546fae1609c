# @package _global_
# Origuchi, Kanashiro Pereira and Kobayashi's Grammar VAE for sentence syntax. See docs/paper-gvae.md.
defaults:
  - override /data: paper
  - override /model: paper

trainer:
  max_epochs: 40
  gradient_clip_val: null
  val_check_interval: 100
  log_every_n_steps: 10
