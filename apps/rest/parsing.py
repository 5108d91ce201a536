"""JSON that every database can store."""

import json
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

LARGEST_BODY = 2_500_000


class StorableJSON(BaseParser):
    """Checks all the text at once, since no field checks the keys of an object."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        body = stream.read(LARGEST_BODY + 1)
        if len(body) > LARGEST_BODY:
            raise ParseError(f"The JSON is larger than the limit of {LARGEST_BODY / 10**6} MB.")
        try:
            data = json.loads(body)
            stored = json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        except UnicodeError:
            raise ParseError("The JSON holds text that is not valid Unicode.") from None
        except (ValueError, RecursionError) as error:
            raise ParseError(f"This is not usable JSON: {error}.") from None
        if rb"\u0000" in stored.replace(rb"\\", b""):
            raise ParseError("The JSON holds a null character, which cannot be stored.")
        return data
