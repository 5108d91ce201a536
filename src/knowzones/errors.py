"""The one error that users are meant to read."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the file, the place and the cause.

    >>> str(InputError("7 is above the maximum of 5", file="marks.csv", place="row 3, column Q2"))
    'marks.csv, row 3, column Q2: 7 is above the maximum of 5'
    """

    def __init__(self, cause: str, *, file: str = "", place: str = "") -> None:
        self.cause, self.file, self.place = cause, file, place
        where = ", ".join(part for part in (file, place) if part)
        super().__init__(f"{where}: {cause}" if where else cause)
