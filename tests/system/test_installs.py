"""An installed copy has everything that the checkout has, and needs nothing from it."""

import csv
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.system.server import CHECKOUT, serving

pytestmark = pytest.mark.system


def uv(*arguments):
    command = [sys.executable, "-m", "uv", "--quiet", "--no-cache", *arguments]
    subprocess.run([*command, "--no-build-isolation"], check=True)


def wheel(folder):
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this copy of the source is not a git repository")
    return f"knowzones @ git+{CHECKOUT.as_uri()}"


def install(package, prefix):
    """A new environment with the package, which borrows this one's libraries to save time."""
    venv.create(prefix, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    uv("pip", "install", "--no-deps", "--python", prefix, package)
    return prefix / "bin" / "knowzones"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_serves_and_assesses(source, tmp_path):
    program = install(source(tmp_path), tmp_path / "venv")
    (tmp_path / "marks.csv").write_text("student,Q1\nAda,1\nBo,0\n")
    (tmp_path / "map.csv").write_text("question,concept\nQ1,Sorting\n")

    with serving(tmp_path, program=program, PYTHONPATH="") as server:
        assert server.evaluate("jobs.__file__").startswith(str(tmp_path))
        assert server.get("/healthz") == "ok"
        assert "Sign in" in server.get("/")
        assert ".button" in server.get("/static/knowzones.css")
        done = server.knowzones("assess", "--marks=marks.csv", "--map=map.csv", "--out=out")

    assert done.returncode == 0, done.stderr
    with (tmp_path / "out" / "zones.csv").open(encoding="utf-8-sig") as file:
        zones = {row["student"]: row["zone"] for row in csv.DictReader(file) if row["level"] == "2"}
    assert zones == {"Ada": "VKS", "Bo": "VNS"}
    assert "Sorting" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
