"""Training a Grammar VAE: data, batches, the loss, and Lightning."""
