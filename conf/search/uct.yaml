rollouts: 128      # sentences tried for a request with no example; more for a large n or long sentences
exploration: 1.0   # c in Q + c P sqrt(N) / (1 + n)
sharpness: 1.0     # rules are drawn by their weight to this power
rule_weight: 0.16  # how much the log weights of its rules count in a sentence's fluency
word_bonus: 0.3    # what each of the first two words above a range's least adds; it pays for a detail
variety: 1.0       # how much a sentence loses for repeating a better one; 0 ranks by score alone
rounds: 5          # with an example: batches of rollouts that are scored and backed up
round_size: 64     # rollouts in each
adaptation: 0.4    # how strongly a round draws the rules of the best sentences so far; 0 turns it off
hint: 2.0          # how strongly rollouts lean toward the example's own brackets and tags; 0 turns it off
