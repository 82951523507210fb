"""Rows and columns as people really export them: delimited text, workbooks and Parquet."""
