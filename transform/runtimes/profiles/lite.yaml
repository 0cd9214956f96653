version: 1
runtime:
  name: lite
  title: Paddle Lite
  release: 2.6
