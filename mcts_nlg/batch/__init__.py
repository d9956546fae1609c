"""Files of requests in, files of sentences out."""
