"""The public Python functions, and the jobs that carry them out by joining configs, games, views and reports."""
