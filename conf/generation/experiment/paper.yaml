# @package _global_
defaults:
  - override /search: paper
