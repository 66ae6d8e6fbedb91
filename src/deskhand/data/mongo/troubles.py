"""What the driver's errors mean. Their own text holds addresses and stored values."""

import re

from bson.errors import BSONError
from pymongo import errors

from deskhand.data.backends.base import Trouble

DRIVER_ERRORS = (errors.PyMongoError, BSONError, OverflowError)
_BY_CODE: dict[int, tuple[Trouble, str]] = {
    13: ("denied", "its user lacks a privilege"),
    18: ("sign_in", "the user or the password was refused"),
    24: ("locked", ""),
    50: ("time_limit", ""),
    66: ("constraint", "a document's _id cannot be changed"),
    112: ("conflict", ""),
    121: ("constraint", "the document does not pass the collection's validator"),
    166: ("constraint", "a view cannot be written to"),
    290: ("bad_query", "the transaction took longer than the server allows"),
    10334: ("bad_query", "a document would be larger than 16 MB"),
    11000: ("constraint", "another document has the same value in a unique index"),
}
_ATLAS = 8000
_IN_ATLAS_WORDS = {"bad auth": _BY_CODE[18], "user is not allowed to do action": _BY_CODE[13]}
_PREAMBLE = re.compile(r"\A.*:: caused by :: ", re.DOTALL)
_LONGEST_CAUSE = 300


def diagnose(error: BaseException) -> tuple[Trouble, str]:
    if isinstance(error, errors.DocumentTooLarge):
        return "bad_query", "a document or a query would be larger than 16 MB"
    if isinstance(error, BSONError | OverflowError):
        return "bad_value", "a value has no form in BSON"
    if isinstance(error, errors.ConfigurationError):
        return "down", "its url has a setting or a host name that is not valid"
    if isinstance(error, errors.ServerSelectionTimeoutError):
        is_tls = "SSL" in str(error)
        return "down", "the encrypted connection failed" if is_tls else "no server answered"
    if not isinstance(error, errors.OperationFailure):
        return "down", "there is no connection to the server"
    return _of_the_server(error)


def _of_the_server(error: errors.OperationFailure) -> tuple[Trouble, str]:
    if isinstance(error, errors.WriteConcernError) or error.has_error_label(
        "UnknownTransactionCommitResult"
    ):
        return "down", "too few of its servers confirmed the write"
    if error.code in _BY_CODE:
        return _BY_CODE[error.code]
    if error.has_error_label("TransientTransactionError"):
        return "conflict", ""
    cause = _PREAMBLE.sub("", (error.details or {}).get("errmsg", ""))
    for start, meaning in _IN_ATLAS_WORDS.items():
        if error.code == _ATLAS and cause.startswith(start):
            return meaning
    return "bad_value", cause[:_LONGEST_CAUSE].rstrip(". ")
