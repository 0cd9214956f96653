# Paddle bears out a sample of the verifier's cases.
runtimes verifier --every 4
