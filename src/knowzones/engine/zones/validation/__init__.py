"""Whether an exam's zones can be trusted, and what to ask next. docs/validation.md has the methods.

Results are rows of plain values, so that a table, a page and a stored study all take the same ones.
"""
