# Paddle shows the fault of each upgrade's and correction's golden case, and pirkit cures it.
runtimes upgrades corrections --to 3.3.1
