# For a sample of recipes, pirkit writes each op's fields as the target's own exporter does.
runtimes fields --every 10 --to 3.3.1,2.6.2
