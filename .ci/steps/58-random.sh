# Random models with edge values, exported by 2.6.2 and 3.3.1 in turn, keep the promise in every loader.
# Two meet limits that docs/releases.md lists as not detected: 0.19 divides tensors of rank 0 in the
# oneDNN of 2.6.2, and 0.23 is fed a batch of 0 in 3.0.0.
runtimes random --count 40 --seed 0 --shrink none --min-right 90 --known 0.19-3.3.1 0.23-3.3.1
