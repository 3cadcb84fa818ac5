"""Errors whose messages are written for users. The edges turn them into exit codes and answers."""


class AkhbarError(Exception):
    """An error that a user can act on.

    The message is given as a literal template with its values apart, so that the portal can
    translate it: `AkhbarError("There is no page %(number)s.", number=7)`.
    """

    code = "invalid_request"

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template % values if values else template)
        self.template, self.values = template, values


class UnreadableFileError(AkhbarError):
    code = "unreadable_file"


class TooLargeError(UnreadableFileError):
    code = "too_large"


class NotFoundError(AkhbarError):
    code = "not_found"


class ConflictError(AkhbarError):
    code = "conflict"


class ThrottledError(AkhbarError):
    code = "throttled"
