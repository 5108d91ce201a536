from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(email=(username or "").lower())

    def create_user(self, email: str, name: str, password: str | None = None) -> User:
        user = User(email=email.lower(), name=name)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200)
    is_active = models.BooleanField(default=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"
    EMAIL_FIELD = "email"

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    INSTRUCTOR = "instructor"
    GRADER = "grader"
    RESEARCHER = "researcher"


class Course(models.Model):
    name = models.CharField(max_length=200)
    term = models.CharField(max_length=100, blank=True)
    simulated = models.BooleanField(default=False)
    # Counts changes to anything that zones are inferred from; a result names the one it saw.
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)


class Membership(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_role_each")]


class Student(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="students")
    # The identifier that pages and downloads show. It is also among `identifiers`.
    code = models.CharField(max_length=255)
    name = models.CharField(max_length=255, blank=True)
    section = models.CharField(max_length=255, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "code"], name="one_code_each")]


class Identifier(models.Model):
    """One of the ids that different tools know a student by. A name is never one."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="identifiers")
    student = models.ForeignKey(Student, models.CASCADE, related_name="identifiers")
    kind = models.CharField(max_length=20)
    value = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "kind", "value"], name="one_student_per_id")
        ]


class Invitation(models.Model):
    """A link that has been neither used nor revoked. One with no course makes the first account."""

    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    # Only the hash is kept, so a copy of the database opens no course.
    token_hash = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=200, blank=True)
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
