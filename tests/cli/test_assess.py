import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import knowzones
from knowzones import cli

COMMAND = ["assess", "--marks", "marks.csv", "--map", "map.csv", "--out", "out"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(knowzones.__file__).parents[1]))
    Path("marks.csv").write_text("student,Q1\nal,1\nbo,0\n")
    Path("map.csv").write_text("question,concept\nQ1,Loops\n")


def run(*arguments):
    return CliRunner().invoke(cli.main, arguments, catch_exceptions=False)


def test_help_lists_every_command_and_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "knowzones", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    modules = Path(cli.__file__).parent.glob("[a-z]*.py")
    commands = {file.stem for file in modules if "def command(" in file.read_text()}
    listed = done.stdout.partition("Commands:\n")[2].splitlines()
    assert {line.split()[0] for line in listed} == commands
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"django", "numba", "numpy", "pandas", "rich"}


def test_version():
    assert run("--version").output == f"knowzones {knowzones.__version__}\n"


def test_a_misspelt_command_gets_a_suggestion():
    assert "'assess'" in run("asses").stderr


def test_writes_the_folder_and_prints_a_summary():
    result = run(*COMMAND, "--method", "published", "--prior", "0.25", "--error", "0.2")
    assert result.exit_code == 0
    assert result.stdout.startswith("2 students, 1 question, 1 skill\n")
    assert "VKS Verified 1 50.0% 0.57" in " ".join(result.stdout.split())
    assert {"zones.csv", "summary.json", "report.html"} <= {f.name for f in Path("out").iterdir()}
    settings = json.loads(Path("out/summary.json").read_text())["settings"]
    assert settings == {"method": "published", "prior": 0.25, "error": 0.2}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--links", "gone.csv"], "gone.csv: cannot be opened (No such file or directory)"),
        (["--out", "map.csv"], "map.csv: this is a file"),
        (["--out", "map.csv/out"], "map.csv/out: the results cannot be written here"),
        (["--prior", "often"], "'often' is neither a number nor 'rate'"),
        (["--prior", "7"], "the prior must be"),
        (["--error", "nan"], "the error must be"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(arguments, message):
    result = run(*COMMAND, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count("Error:") == 1
    assert message in result.stderr
    assert not Path("out").exists()


def test_progress_is_drawn_on_a_terminal_only(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    watcher, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "knowzones", *COMMAND]
    drawn = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):  # How Linux ends a closed terminal.
            while chunk := os.read(watcher, 4096):
                drawn += chunk
    os.close(watcher)
    assert b"100%" in drawn
    assert run(*COMMAND, "--method", "published").stderr == ""
