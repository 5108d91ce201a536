"""Study files, and the tables of data and predictions that they name."""

from knowzones.formats.studies.reader import read_study, study_from

__all__ = ["read_study", "study_from"]
