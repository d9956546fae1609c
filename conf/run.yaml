defaults:
  - _self_
  - search: uct
  - reward: default
  - parser: builtin
  - generation/experiment: default

svo: null             # subject,verb,object and any further phrases; set several facts apart with ;
text: null            # a sentence to say another way, in place of svo
n: 10                 # distinct sentences, best first
length: null          # words: 7, 6-9 or [6,9]; if unset, 3-12 for a plain triple, or what the content needs
seed: 0               # the same seed gives the same output
temperature: 0.0      # above 0, sentences are drawn by their scores, so each seed gives others
tense: null           # present, past or future
aspect: null          # simple, progressive, perfect or perfect-progressive
voice: null           # active or passive
form: null            # sentence, fragment, question or imperative
negated: null         # true or false; if unset, as the verb, the text or the example has it
modal: null           # can, could, may, might, must, shall, should or would
contractions: null    # true writes doesn't and she's; if unset, as the text or the example does
subject_number: null  # singular or plural
object_number: null   # singular or plural
main: null            # the number, from 1, of the fact that is the main clause
use: null             # constructions that must appear, such as object-relative,passive
avoid: null           # constructions that must not appear
ask: null             # make a wh-question about subject, object, or the part with these words
focus: null           # the part, named likewise, that a cleft or a topicalisation picks out
violate: null         # agreement gives the ungrammatical twin, with the main verb in the wrong number
extras: null          # true may add details; if unset, true only for one plain triple
include: null         # words or phrases that must appear, such as "red,on Monday"
exclude: null         # words that must not appear
paraphrase: false     # true lets close synonyms stand for the content's words
relations: false      # true reads a bare word in the verb's place as a noun, as knowledge graphs mean it
wordings: null        # a table of your own words for relations, with the columns relation and wording
paragraph: false      # true says all the facts, in as many sentences as they need
score: null           # your own reward, as module:function; it takes a list of texts and returns numbers

like: null            # a sentence, tags, a tree or a partial tree whose syntax to follow
exact: false          # true refuses in place of giving a sentence that only comes near it
toward: null          # a second example to morph toward
steps: 7              # the most sentences in a morph
like_weight: null     # how much syntax counts against fluency; reward.like_weight if unset
conditions: null      # a matched set, such as [{voice:active},{voice:passive}]
swap: false           # true adds each sentence's twin with the roles exchanged

input: null           # requests in CSV, TSV, Excel or JSON; - is stdin; a row may set any option above
group: null           # a column; neighbouring rows with one value in it are the facts of one request
lists: null           # latin deals the matched sets of a file into the lists of a Latin square
output: null          # a file to write; a killed batch resumes
format: null          # text, jsonl, csv or tsv; from the extension of output if unset
workers: 1            # processes for a batch
backend: loky         # ray runs the workers on a Ray cluster
generator: null       # a folder from mcts_nlg.fit; the bundled generator if unset
checkpoint: null      # a folder from gvae.train to steer with; the bundled GVAE if unset
