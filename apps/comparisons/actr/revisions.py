"""Two tabs can edit one thing. A save names the revision that it began from."""

from hashlib import blake2b

from knowzones.errors import InputError


class Outdated(InputError):
    """What is being saved was changed after it was read."""


def revision_of(*contents: object) -> str:
    return blake2b(repr(contents).encode(), digest_size=8).hexdigest()


def refuse_outdated(based_on: str, revision: str, what: str) -> None:
    """A save that names no revision replaces whatever is there."""
    if based_on and based_on != revision:
        raise Outdated(f"{what} was changed elsewhere after you opened it, so nothing was saved.")
