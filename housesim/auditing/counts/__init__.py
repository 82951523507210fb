"""The audit of count sheets."""
