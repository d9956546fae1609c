path: null        # the nltk_data folder, if NLTK does not find it by itself
prose: null       # trees of general prose, for the frames of verbs and the articles of nouns
captions: null    # more trees, for the order of adjectives
model: HuggingFaceTB/SmolLM2-135M  # a causal language model, by its folder or its name on the hub
output: null      # the folder to write
overwrite: false  # true replaces a lexicon that is there
