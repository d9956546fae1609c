# `make test VENV=~/envs/cuda` uses an environment that you already have, and keeps its build of torch.
VENV ?= .venv
SYSTEM_PYTHON ?= python3
PYTHON = $(VENV)/bin/python
READY = $(VENV)/.ready
ARGS ?=
BLLIP = $(JUDGE)/models/lib/nltk_data/models/bllip_wsj_no_aux
need_data = @test -n "$(DATA)" || { echo "error: Name the folder of data, as in: make $@ DATA=my_data" >&2; exit 1; }

.PHONY: setup demo test lint train tensorboard data models bench quality

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	test -x $(PYTHON) || $(SYSTEM_PYTHON) -m venv $(VENV)
	$(PYTHON) -c "import torch" 2>/dev/null || $(PYTHON) -m pip install --quiet --constraint constraints.txt torch
	$(PYTHON) -m pip install --quiet --editable ".[dev,ray]"
	touch $@

demo: $(READY)
	$(PYTHON) -m mcts_nlg.run +svo=dog,eat,bread
	$(PYTHON) -m mcts_nlg.run +svo="chef,give,cake,to the boy,in the kitchen" tense=past
	$(PYTHON) -m mcts_nlg.run +svo="reporter,admit,error; senator,attack,reporter" main=1 use=object-relative
	$(PYTHON) -m mcts_nlg.run +svo="chef,bake,cake,in the kitchen" ask="in the kitchen"
	$(PYTHON) -m mcts_nlg.run text="The committee has approved the new budget." voice=passive
	$(PYTHON) -m mcts_nlg.run +svo=dog,eat,bread like="The cake was baked by a chef." n=3
	$(PYTHON) -m gvae.similarity a="A boy is riding a horse." b="Two boys ride horses."

test: $(READY)
	$(PYTHON) -m pytest -q -n auto --maxprocesses 4 $(ARGS)

lint: $(READY)
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy

train: $(READY)
	$(PYTHON) -m gvae.train $(ARGS)

tensorboard: $(READY)
	$(VENV)/bin/tensorboard --logdir outputs $(ARGS)

data: $(READY)
	$(PYTHON) -m gvae.download $(ARGS)

bench: $(READY)
	$(need_data)
	$(PYTHON) -m benchmarks.generation --data "$(DATA)" $(if $(JUDGE),--judge "$(JUDGE)")
	$(PYTHON) -m benchmarks.space --data "$(DATA)"
	$(PYTHON) -m benchmarks.parsing --data "$(DATA)" $(if $(JUDGE),--bllip "$(BLLIP)" --bllip-python "$(JUDGE)/bin/python")

quality: $(READY)
	$(need_data)
	$(PYTHON) -m benchmarks.content --data "$(DATA)" --judge "$(JUDGE)"
	$(PYTHON) -m benchmarks.quality --data "$(DATA)" --judge "$(JUDGE)"
	$(PYTHON) -m benchmarks.steering --data "$(DATA)" --judge "$(JUDGE)"

# Rebuilds every bundled file, each from those before it. docs/training.md says what DATA and NLTK_DATA hold.
models: $(READY)
	$(need_data)
	$(PYTHON) -m pip install --quiet --editable ".[lexicon]"
	$(PYTHON) -m gvae.train_parser input="$(DATA)" output=gvae/bundled/parser overwrite=true $(PARSER_ARGS)
	$(PYTHON) -m mcts_nlg.build_lexicon path="$(NLTK_DATA)" prose="$(DATA)/prose.train.tsv.gz" \
		captions="$(DATA)/coco.train.tsv.gz" output=mcts_nlg/bundled/lexicon overwrite=true
	mkdir -p build && cat "$(DATA)/coco.train.tsv.gz" "$(DATA)/snli.train.tsv.gz" > build/captions.tsv.gz
	$(PYTHON) -m mcts_nlg.fit data.path=build/captions.tsv.gz prose.path="$(DATA)/prose.train.tsv.gz" \
		output=mcts_nlg/bundled/generator overwrite=true
	$(PYTHON) -m mcts_nlg.skeletons output=data
	$(PYTHON) -m gvae.training.skeletons "$(DATA)" data
	$(PYTHON) -m gvae.training.long_sentences "$(NLTK_DATA)" data
	$(PYTHON) -m gvae.train output=outputs/bundled overwrite=true $(ARGS)
	cp outputs/bundled/model.safetensors gvae/bundled/gvae/
