"""The rows of each subject. All belong to one researcher, and are shown to nobody else."""

from .actr import ModelFile, Run, Study, StudyTable
from .logs import Analysis, AttributeTable, DataSet, Release

__all__ = [
    "Analysis",
    "AttributeTable",
    "DataSet",
    "ModelFile",
    "Release",
    "Run",
    "Study",
    "StudyTable",
]
