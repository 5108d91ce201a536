from django.db import models

from ..courses.api import Student, User


class ShareLink(models.Model):
    """Lets whoever holds it read one student's report. Revoking it deletes the row."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="share_links")
    # Only the hash is kept, so a copy of the database opens no report.
    token_hash = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
