"""What `verify` does: find a report's inputs, make the report again, and hold each file against the new one."""
