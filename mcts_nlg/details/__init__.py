"""What may be added to the content, and the evidence for it."""
