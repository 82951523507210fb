"""Parts of documents that every kind of game has."""
