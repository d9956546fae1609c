defaults:
  - default

sources: {coco: 1.0, snli: 0.0, prose: 0.0, long: 0.0, masc: 0.0, generator: 0.0}
joined: 0.0
