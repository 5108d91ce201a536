"""The source of every speed figure in the docs. Run one as `python -m benchmarks.NAME`."""
