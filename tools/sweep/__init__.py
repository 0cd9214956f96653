"""The API sweep: legacy programs from Paddle's API, and Paddle's answers to compare with."""
