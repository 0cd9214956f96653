# Simplified networks give the original's outputs in each loader, and a second run changes nothing.
runtimes networks --only foldable branches --edit simplify --to 3.3.1:all,2.6.2:all --min-right 100
