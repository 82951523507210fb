"""All of poker that is compiled. It imports nothing but itself and `core`."""
