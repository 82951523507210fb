"""What each command says about a house game: its JSON keys and its document."""
