"""What users ask for: facts, options and settings, checked."""
