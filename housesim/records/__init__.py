"""Readers and writers of record files. They judge nothing."""
