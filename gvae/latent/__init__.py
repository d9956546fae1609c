"""The tools on the latent space: searching, diversity, comparing, optimising, and the measures of a model."""
