"""What is particular to games of three cards against three, such as Three Card Poker. The rules are in YAML."""
