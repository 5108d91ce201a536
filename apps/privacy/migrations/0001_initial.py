import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("course_id", models.BigIntegerField(null=True)),
                ("user_id", models.BigIntegerField(db_index=True, null=True)),
                ("email", models.CharField(blank=True, max_length=254)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("change", "Changes"),
                            ("grading", "Grading"),
                            ("export", "Exports"),
                        ],
                        max_length=10,
                    ),
                ),
                ("action", models.CharField(max_length=100)),
                ("address", models.CharField(blank=True, max_length=200)),
                ("by_api", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["-id"],
                "indexes": [models.Index(fields=["course_id", "id"], name="entries_of_course")],
            },
        ),
    ]
