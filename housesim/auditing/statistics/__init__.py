"""Statistical tests of whether a table log's results and cards are consistent with honest play."""
