"""What a process makes of the machine that it starts on."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from knowzones.config.secret import secret_key_in
from knowzones.engine.kernel_cache import ensure_kernel_cache


def test_processes_that_start_together_agree_on_a_key_of_their_own(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(secret_key_in, [tmp_path] * 8))
    (other := tmp_path / "other").mkdir()
    assert len(key) >= 50
    assert key != secret_key_in(other)


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's cache folder")
@pytest.mark.parametrize("has_home", [True, False])
def test_kernels_of_a_read_only_install_are_cached_elsewhere(has_home, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    home = tmp_path / ("home" if has_home else "file")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home))
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")
    ensure_kernel_cache(tmp_path / "missing")  # Even root cannot write there.
    cache = Path(os.environ["NUMBA_CACHE_DIR"])
    assert cache.is_dir()
    assert cache.is_relative_to(home) if has_home else stat.S_IMODE(cache.stat().st_mode) == 0o700


@pytest.mark.system
def test_the_web_process_logs_errors_and_imports_no_numba():
    code = (
        "import logging, sys, knowzones.config.server, knowzones.config.urls;"
        "logging.getLogger('django.request').error('it broke');"
        "sys.exit('numba' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", "import knowzones.config.wsgi;" + code],
        env=os.environ | {"DJANGO_SETTINGS_MODULE": "knowzones.config.settings"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "ERROR django.request: it broke" in done.stderr


def test_health_fails_while_redis_is_away(client, db, settings, tmp_path):
    assert client.get("/healthz").status_code == 200
    settings.REDIS_URL = f"unix://{tmp_path}/absent"
    assert client.get("/healthz").status_code == 503
