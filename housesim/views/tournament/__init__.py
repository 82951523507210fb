"""The answers that a tournament gives to the commands."""
