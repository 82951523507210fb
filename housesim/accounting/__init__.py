"""What records earned: a month's gross gaming revenue and its tax, and what another rake would have taken."""
