"""Concept graphs in and out: other tools' files, our own export, and text as it is typed."""
