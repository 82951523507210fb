"""The evidence that `selftest` gathers: known figures computed afresh, and tests of each shuffle."""
