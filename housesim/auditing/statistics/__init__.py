"""Whether the results and the cards of a table log are as chance would have them."""
