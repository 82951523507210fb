"""The compiled rules and players of both forms. Seats are numbered from 0, in the order of play."""
