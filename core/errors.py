"""Errors whose messages are written for users. The edges turn them into exit codes and answers."""


class AkhbarError(Exception):
    code = "invalid_request"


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
