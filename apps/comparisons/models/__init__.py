"""The rows of each subject. All belong to one researcher, and are shown to nobody else."""
