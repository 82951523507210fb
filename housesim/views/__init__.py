"""Turns typed results into what a user reads: the keys of the JSON, and a document of sentences, tables and charts."""
