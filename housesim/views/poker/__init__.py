"""The JSON and the documents that `run`, `compare` and `replay` give for a poker cash table."""
