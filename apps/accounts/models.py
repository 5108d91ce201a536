from django.db import models

from ..courses.api import User


class Attempt(models.Model):
    """A recent try that has not succeeded. It holds keyed hashes: people mistype passwords here."""

    account = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)


class Identity(models.Model):
    """Who a user is at the OpenID Connect provider."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_each")]
