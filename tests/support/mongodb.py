"""A MongoDB database that a test sets up and inspects directly, around the gate."""

import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support.servers import url_of


class MongoDatabase:
    product = "mongodb"

    def __init__(self, client, server):
        self.name = f"test_{uuid.uuid4().hex[:12]}"
        self.url = urlsplit(server)._replace(path=f"/{self.name}").geturl()
        self.native = client[self.name]

    def load(self, **collections):
        for name, documents in collections.items():
            self.native[name].insert_many([dict(each) for each in documents])
        return self

    def documents(self, collection):
        return list(self.native[collection].find().sort("_id"))


@contextmanager
def new_mongodb(server=None):
    from pymongo import MongoClient

    server = server or url_of("mongodb")
    with MongoClient(server, tz_aware=True, uuidRepresentation="standard") as client:
        db = MongoDatabase(client, server)
        try:
            yield db
        finally:
            client.drop_database(db.name)
