"""The audit of a poker room's drop boxes, its dealers and its jackpot fund."""
