generator: null  # a fitted generator's folder; the bundled one if unset
output: data     # the folder that gets generator.{train,val,test}.tsv.gz
n: 4000          # random requests behind the training file; a twentieth as many for each of the others
seed: 0
