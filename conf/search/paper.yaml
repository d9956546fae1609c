# Kumagai et al.'s sentence generation by tree search. See docs/paper-mcts.md.
method: paper
fluency: acceptability   # or perplexity
simulations: 100         # for each candidate node, at each move
exploration: 5.0         # C in v_cond + v_S + v_V + v_O + v_AP + C sqrt(2 ln N / n)
beta: 2.0                # a role's word is drawn by softmax(beta x cosine to the requested word)
min_cosine: 0.3          # words less like the requested one cannot take its role
top_words: 20            # other content words kept for each tag, by their LDA probability
min_count: 5             # with acceptability, rarer words are not used
rivals: each             # a score wins by beating each other candidate's mean; pooled: one mean of them all
settled_roles_win: true  # false counts a committed role as a tie, so that fluency is no longer judged
