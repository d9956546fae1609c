"""The compiled tree search, its language model and its final pick."""
