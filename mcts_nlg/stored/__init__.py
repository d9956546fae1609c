"""A fitted generator as it is stored: its tables, and its word vectors."""
