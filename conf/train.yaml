defaults:
  - data: default
  - model: default
  - trainer: default
  - _self_
  - experiment: null

init: null  # a run's folder, or bundled: fine-tune that model, with its grammar and its sizes
output: null  # the run's folder; null names one under outputs/ after the data and settings
overwrite: false  # true replaces a model that is in that folder
seed: 0
checkpoint_every: 500  # steps
callbacks:  # more Lightning callbacks, each as callbacks.NAME._target_=module.Class; callbacks.NAME=null drops one
  morph:  # TensorBoard text: the generator's sentences along latent lines
    _target_: gvae.training.final_text.FinalText
    tag: morphs
    write: {_target_: mcts_nlg.board.morphs.morph_rows, _partial_: true}

# data.path=FILE trains on your own treebank, and trainer.* goes to Lightning's Trainer.
# conf/data, conf/model and conf/trainer list the options of each group.
