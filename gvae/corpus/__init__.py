"""Work on a whole file of text: reading its entries, fetching COCO, parsing it to a treebank, and encoding it."""
