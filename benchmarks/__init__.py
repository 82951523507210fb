"""Speed and memory. Run them with `make bench`."""
