architecture: default
latent: null  # the numbers in a code; null is 256 and the tape
tape: null  # the steps that get a cell at the code's end; null is enough for 98% of the trees, if `latent` has room
cell: 6  # the numbers in a cell
channels: 96  # of the one-hot rows' product, and of the convolutions
convolutions: 2
bound: 384  # the width in which steps are bound to their places, and read back
shares: 40  # the encoder is told in which of so many equal parts of its tree each step stands
decoder_scale: 1  # the decoder reads back in this multiple of `bound`
hidden: 192  # of the GRU
summary: 32  # the numbers in which the GRU is told the code; 0 is `latent`
always_finish: true  # mask the rules after which a tree could not end within data.max_steps
prior_components: 1024  # Gaussians fitted to the training codes, for sampling; 0 is N(0, I)

reconstruction: cross_entropy
noise_scale: 1.0
kl_weight: 0.002
cosine_weight: 4000.0  # of the squared error between the cosine and 2 x tree similarity - 1
pairs: 36  # exact tree distances for each tree of a batch
line_weight: 1.6  # of decoding a point between two codes to a tree between the two trees

optimiser: null  # muon or adam; null is muon, or with init= adam
learning_rate: null  # null is 0.005, or with init= 0.0002
schedule: true  # warm the rate up, and let it fall to 0 by the last step
weight_decay: 0.03
grid_step: 0.0  # of the 9 x 9 grid; 0 picks one at which trees change
