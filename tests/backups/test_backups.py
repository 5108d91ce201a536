import json
import stat
import subprocess
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import call_command

from knowzones.apps.backups.api import back_up, restore, upgrade
from knowzones.apps.courses.api import Course, User
from knowzones.errors import InputError
from tests.backups.filling import PASSWORD, STORED, fill, reading
from tests.system.server import KNOWZONES
from tests.system.stack import AVAILABLE, composed

pytestmark = pytest.mark.django_db(transaction=True)
NEWEST = max(STORED.glob("*.zip"))


def everything():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }


def empty():
    call_command("flush", interactive=False)


def test_a_restore_gives_the_same_zones_history_and_scans(tmp_path, settings):
    settings.TIME_ZONE = "Asia/Kolkata"
    fill()
    deleted = Course.objects.create(name="Deleted").pk
    Course.objects.filter(pk=deleted).delete()
    before = reading(), everything()
    assert all(before[0].values())
    back_up(path := tmp_path / "backup.zip")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="exists already"):
        back_up(path)
    with pytest.raises(InputError, match="never overwrites"):
        restore(path)
    assert everything() == before[1]
    empty()
    restore(path)
    assert (reading(), everything()) == before
    assert Course.objects.create(name="New").pk > deleted


def test_a_damaged_backup_changes_nothing(tmp_path):
    whole, before = NEWEST.read_bytes(), everything()
    with ZipFile(NEWEST) as archive:
        page = archive.read("scans_page/0.jpeg")
    for damaged in (b"", whole[:-100], whole.replace(page, page[:-1] + b"!")):
        (path := tmp_path / "damaged.zip").write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged"):
            restore(path)
        assert everything() == before


def test_an_empty_install_gives_no_backup(tmp_path):
    with pytest.raises(InputError, match="nothing to back up"):
        back_up(tmp_path / "backup.zip")
    assert not list(tmp_path.iterdir())


def test_an_upgrade_backs_up_first_and_that_backup_is_restored_and_migrated(
    instructor, settings, tmp_path
):
    settings.DATA_DIR = tmp_path
    call_command("migrate", "accounts", "zero", verbosity=0)
    for _ in range(2):
        upgrade(print)
    [path] = (tmp_path / "backups").iterdir()
    with ZipFile(path) as archive:
        assert "accounts_identity" not in json.loads(archive.read("manifest.json"))["tables"]
    empty()
    restore(path)
    assert User.objects.get(identity=None).email == instructor.email


@pytest.mark.parametrize("path", sorted(STORED.glob("*.zip")), ids=lambda path: path.stem)
def test_what_each_release_stored_still_opens(path, client, run_jobs):
    restore(path)
    assert reading() == json.loads(path.with_suffix(".json").read_text())
    assert {job.state for job in run_jobs()} == {"done"}
    client.post("/sign-in/", {"username": "teacher@example.edu", "password": PASSWORD})
    assert "Sorting" in client.get("/courses/1/class/").text


@pytest.mark.system
@pytest.mark.skipif(not AVAILABLE, reason="no PostgreSQL or Redis")
def test_an_install_moves_to_postgresql_and_back(tmp_path):
    def contents(path):
        def value(v):  # PostgreSQL respells JSON.
            return json.loads(v) if isinstance(v, str) and v[:1] in ("{", "[") else v

        with ZipFile(path) as archive:
            names = [
                n for n in archive.namelist() if n.startswith(("resp", "infer", "scans", "grad"))
            ]
            return {
                name: [list(map(value, row)) for row in json.loads(archive.read(name))]
                if name.endswith(".json")
                else archive.read(name)
                for name in names
            }

    with composed(tmp_path) as stack:
        on_sqlite = stack.environment | {"DATABASE_URL": ""}
        for environment, *arguments in [
            (on_sqlite, "restore", NEWEST, "--data-dir", "first"),
            (on_sqlite, "backup", "1.zip", "--data-dir", "first"),
            (stack.environment, "restore", "1.zip"),
            (stack.environment, "backup", "2.zip"),
            (on_sqlite, "restore", "2.zip", "--data-dir", "second"),
            (on_sqlite, "backup", "3.zip", "--data-dir", "second"),
        ]:
            subprocess.run([KNOWZONES, *arguments], env=environment, cwd=tmp_path, check=True)
        assert stack.rows("SELECT name FROM courses_user") == [{"name": "Zoë 先生"}]
    assert contents(tmp_path / "1.zip") == contents(tmp_path / "3.zip") != {}
