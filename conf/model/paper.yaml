architecture: paper
convolutions: [[9, 9], [9, 9], [10, 11]]  # filters and width
dense: 435
latent: 56
hidden: 501
layers: 3
always_finish: false
prior_components: 0  # N(0, I)

reconstruction: binary_cross_entropy
noise_scale: 0.01
kl_weight: 0.017857  # 1 / latent: the KL term is a mean over the dimensions
cosine_weight: 0.0
pairs: 0
line_weight: 0.0

optimiser: adam
learning_rate: 0.001
schedule: false
grid_step: 0.01
