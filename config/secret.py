"""The key that signs sessions and links. Each install makes its own."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def secret_key_in(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # A temporary file is for its owner alone. Linking it into place lets processes that start
        # together agree on one key, and none of them reads half of it.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
