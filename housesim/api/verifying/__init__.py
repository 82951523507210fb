"""Carries out `verify`: find a report's inputs, recompute the report, and compare each file with the new one."""
