"""A config and a rule pack in; what passes, what fails and what is not known out."""
