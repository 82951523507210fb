"""The PAR sheet: its pages, the evidence for its strategy, and its workbook of live formulas."""
