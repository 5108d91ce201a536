import errno

import pytest

from knowzones import InputError
from knowzones.verbs.folder import result_folder


def write(out, then=None):
    with result_folder(out) as folder:
        (folder / "a.csv").write_text("new")
        (folder / "b.csv").write_text("new")
        if then:
            raise then


def contents(folder):
    return {file.name: file.read_text() if file.is_file() else None for file in folder.iterdir()}


def test_replaces_its_own_files_and_leaves_the_rest(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    (tmp_path / "a.csv").chmod(0o600)
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path)
    assert contents(tmp_path) == {"a.csv": "new", "b.csv": "new", "notes.txt": "mine"}
    assert (tmp_path / "a.csv").stat().st_mode & 0o777 == 0o600


def test_an_interruption_keeps_the_earlier_result(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, then=KeyboardInterrupt())
    assert contents(tmp_path) == {"a.csv": "old"}


def test_a_full_disk_is_named_and_leaves_no_folder(tmp_path):
    with pytest.raises(InputError, match="No space left"):
        write(tmp_path / "x" / "y", then=OSError(errno.ENOSPC, "No space left on device"))
    assert contents(tmp_path) == {}


def test_no_file_is_replaced_unless_all_can_be(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    (tmp_path / "b.csv").mkdir()
    with pytest.raises(InputError, match="cannot be written"):
        write(tmp_path)
    assert contents(tmp_path) == {"a.csv": "old", "b.csv": None}
