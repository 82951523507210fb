"""The audit of table logs."""
