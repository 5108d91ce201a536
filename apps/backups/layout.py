"""What is in a backup, which is a zip.

    manifest.json        the format, the release, the applied migrations, and for each table its
                         columns, its last id, and how many rows and parts it has
    TABLE/N.json         a part: a list of rows, each a list of values
    TABLE/ROW.COLUMN     an upload, scan or other binary value; its row holds this name

A JSON column is kept as its text, so that a JSON null stays apart from a missing value. A time
is ISO 8601 text in UTC, with or without the offset.
"""

FORMAT = 1
MANIFEST = "manifest.json"


def part_name(table: str, number: int) -> str:
    return f"{table}/{number}.json"
