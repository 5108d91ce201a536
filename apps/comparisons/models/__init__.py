"""The rows of each subject. All belong to one researcher, and are shown to nobody else."""

from .logs import Analysis, AttributeTable, DataSet, Release

__all__ = ["Analysis", "AttributeTable", "DataSet", "Release"]
