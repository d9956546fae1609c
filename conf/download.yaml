defaults:
  - parser: builtin
  - _self_

output: downloads/coco  # the folder for the treebanks
url: http://images.cocodataset.org/annotations/annotations_trainval2017.zip
workers: 1
backend: loky  # or ray
