"""Checks a config against a jurisdiction's rule pack: what passes, what fails and what is not known."""
