"""What `run`, `compare` and `replay` say of Thousand Points."""
