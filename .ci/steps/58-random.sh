# Random models with edge values, exported by 2.6.2 and 3.3.1 in turn, keep the promise in every loader.
runtimes random --count 40 --seed 0 --shrink none
