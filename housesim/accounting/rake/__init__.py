"""Works out what other rake schedules would have taken from recorded poker hands."""
