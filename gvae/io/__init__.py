"""Files in and out: text, tables, atomic and resumable writing, model folders."""
