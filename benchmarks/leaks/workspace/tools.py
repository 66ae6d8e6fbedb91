import os
from urllib.parse import quote

from deskhand import File, Handle


def everyone(desk: Handle) -> list[dict]:
    return desk.query("SELECT * FROM customers", source="db")


def read(file: File) -> dict:
    return {"text": file.content.decode()}


def careless() -> None:
    """Fails as a client library might, with its credentials in the message."""
    key = quote(os.environ["LEAKS_MODEL_KEY"], safe="")
    raise OSError(f"Cannot reach {os.environ['LEAKS_DATABASE']} or /login?key={key}")
