"""One module for each kind of case that Paddle can answer."""
