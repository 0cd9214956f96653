# A sample of quantised networks gives the same outputs in every loader.
runtimes quantised --every 4 --min-right 100
