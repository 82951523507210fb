"""Readers and writers of record files. They judge nothing."""

LOG_VERSION = 1
