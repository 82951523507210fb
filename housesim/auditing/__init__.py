"""Re-settles real records by the rules that the simulator plays, and says what is wrong with them."""
