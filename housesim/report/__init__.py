"""Documents in; terminal text, JSON, CSV, HTML and report folders out. Nothing here computes a figure."""
