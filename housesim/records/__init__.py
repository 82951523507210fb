"""Readers and writers of table logs, count sheets and hand histories. Auditing them is left to `auditing`."""

LOG_VERSION = 1
