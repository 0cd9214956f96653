"""Runtimes as implementations of pirkit's conformance protocol, started by `pirkit-adapter`.

It is no part of the package `pirkit`, since it runs in a runtime's own environment, which lacks
pirkit and may have Python 3.7. Only the command is public.
"""
