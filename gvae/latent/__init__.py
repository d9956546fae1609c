"""The tools on the latent space: reading structures, searching, diversity, and the measures of a model."""
