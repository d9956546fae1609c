defaults:
  - _self_
  - search: uct
  - reward: default
  - parser: builtin
  - generation/experiment: default

svo: null             # subject,verb,object; leave out the object if there is none
n: 10                 # distinct sentences, best first
length: null          # words: 7, 6-9 or [6,9]; 3-12 if unset, or what the example needs
seed: 0               # the same seed gives the same output
tense: null           # present, past or future
aspect: null          # simple, progressive or perfect
voice: null           # active or passive
form: null            # sentence, fragment or question; the first two if unset
negated: null         # true or false; false if unset, unless the example is negated
subject_number: null  # singular or plural
object_number: null   # singular or plural
extras: true          # false adds nothing to the triple and changes no number
include: null         # words that must appear, such as park,red
exclude: null         # words that must not appear
paraphrase: false     # true lets close synonyms stand for the triple's words

like: null            # a sentence, tags, a tree or a partial tree whose syntax to follow
toward: null          # a second example to morph toward
steps: 7              # the most sentences in a morph
like_weight: null     # how much syntax counts against fluency; reward.like_weight if unset
conditions: null      # a matched set, such as [{voice:active},{voice:passive}]
swap: false           # true adds each sentence's twin with the roles exchanged

input: null           # requests in CSV, TSV, Excel or JSON; - is stdin; a row may set any option above
output: null          # a file to write; a killed batch resumes
format: null          # text, jsonl, csv or tsv; from the extension of output if unset
workers: 1            # processes for a batch
backend: loky         # ray runs the workers on a Ray cluster
generator: null       # a folder from mcts_nlg.fit; the bundled generator if unset
checkpoint: null      # a folder from gvae.train to steer with; the bundled GVAE if unset
