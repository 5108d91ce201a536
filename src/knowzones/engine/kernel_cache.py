"""Where Numba keeps compiled kernels. With nowhere to write, it fails at import."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def ensure_kernel_cache(installed_in: Path) -> None:
    if not os.environ.get("NUMBA_CACHE_DIR") and not os.access(installed_in, os.W_OK):
        os.environ["NUMBA_CACHE_DIR"] = _writable_folder()


def _writable_folder() -> str:
    with suppress(OSError):
        folder = user_cache_path("knowzones", ensure_exists=True)
        if os.access(folder, os.W_OK):
            return str(folder)
    # Numba runs what it finds in the cache, so a temporary one must be nobody else's.
    private = tempfile.mkdtemp(prefix="knowzones-kernels-")
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    return private
