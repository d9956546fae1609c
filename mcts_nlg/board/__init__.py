"""What TensorBoard shows of the generator."""
