defaults:
  - default

guide: distance
