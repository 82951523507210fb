"""What each command says about a poker table: its JSON keys and its document."""
