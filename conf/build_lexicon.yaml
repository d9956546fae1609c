path: null        # the nltk_data folder, if NLTK does not find it by itself
output: null      # the folder to write
overwrite: false  # true replaces a lexicon that is there
