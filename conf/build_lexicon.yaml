path: null        # the nltk_data folder, if NLTK does not find it by itself
prose: null       # trees of general prose, for the frames of verbs and the articles of nouns
captions: null    # more trees, for the order of adjectives
output: null      # the folder to write
overwrite: false  # true replaces a lexicon that is there
