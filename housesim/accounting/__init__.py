"""A month's gross gaming revenue and its tax, from an audit and a rule pack."""
