"""Finds whole-number paytables with a given house edge."""
