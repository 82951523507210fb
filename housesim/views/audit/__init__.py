"""The parts of an audit's report."""
