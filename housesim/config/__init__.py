"""YAML to typed values, with a file and line on every error."""
