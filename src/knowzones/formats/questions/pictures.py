"""The pictures that a browser can show, told by their content."""

import base64
import hashlib
import re

_SIGNATURES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/svg+xml": rb"(?:\xef\xbb\xbf)?\s*(?=<).{0,2000}?<svg\b",
}


def media_type(data: bytes) -> str:
    """Empty for anything else."""
    found = (name for name, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL))
    return next(found, "")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def from_base64(text: str) -> bytes | None:
    try:
        return base64.b64decode(text)
    except ValueError:
        return None
