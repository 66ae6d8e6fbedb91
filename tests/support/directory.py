"""A directory of people to search, and an embedding model that tells what it was asked."""

import zlib

import numpy as np

from deskhand.core.errors import ModelError
from deskhand.llm.model import Model
from tests.support.workspaces import rows_of

PEOPLE = """
CREATE TABLE person (
    id {key}, name text, alias text, email text, badge integer, city text, rep text,
    active integer DEFAULT 1
);
INSERT INTO person (id, name, alias, email, badge, city, rep, active) VALUES
    (1, 'Robert Jones', 'Falcon', 'Rob@Example.com', 3, 'Leeds', 'rita', 1),
    (2, 'Terhi Hämäläinen', 'Kestrel', 'ÅSA@example.com', 70, 'Turku', 'rita', 1),
    (3, 'Maria Garcia', 'Osprey', 'maria@example.com', 71, 'Madrid', 'sam', 1),
    (4, 'Maria Garcia', 'Heron', 'mg@example.com', 72, 'Lima', 'rita', 1),
    (5, 'Quentin Blake', NULL, 'qb@example.com', 73, 'York', 'sam', 0),
    (6, 'Wilhelmina Oyelaran', 'Puffin', NULL, NULL, NULL, 'sam', 1)
"""


class Directory:
    def __init__(self, office, db):
        self.office, self.db = office, db
        db.run(PEOPLE.format(key=db.serial_key))
        office.connect(db, "person")

    def define(self, embedding="", search="", fields="name"):
        self.office.write(f"""
            {{kind: embedding, name: Names, table: person, fields: [{fields}], {embedding}}}
            ---
            {{kind: search, name: Find, embedding: Names, {search}}}
        """)
        return self

    def grant(self, *grants):
        """Give rita one role for each of these grants on the table."""
        names = [f"role{number}" for number in range(len(grants))]
        role = "{{kind: role, name: {}, actions: '*', tables: {{person: {{allow: read, {}}}}}}}"
        user = f"{{kind: user, name: rita, roles: {names}, attributes: {{city: Lima}}}}"
        self.office.write("\n---\n".join([*map(role.format, names, grants), user]), "rights.yaml")
        return self

    def add(self, count, name, rep="sam", first=100):
        """So many people, whose names end in a number."""
        self.db.run(f"""
            INSERT INTO person (id, name, rep)
            WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < {count - 1})
            SELECT {first} + i, '{name} ' || i, '{rep}' FROM n
        """)
        return self


def found(desk, text, user="admin", **more):
    return rows_of(desk.call("Find", {"text": text, **more}, user=user))


def keys(desk, text, user="admin", **more):
    return [row["key"] for row in found(desk, text, user, **more)]


def exact_keys(desk, text, user="admin", **more):
    return [row["key"] for row in found(desk, text, user, **more) if row["exact"]]


def synced(desk):
    result = desk.call("Names.sync")
    assert result.status == "done", result.error
    return result.output


class WordModels:
    """Stands in for every embedding model. A text means the words that it holds."""

    def __init__(self):
        self.asked = []
        """Each text that was embedded, with the model's id."""
        self.before_each = lambda model_id, texts: None

    def fail(self, model_id, texts):
        raise ModelError(f"The model cannot read {texts}.")

    def of(self, workspace, model=None):
        return _WordModel(self, workspace.get(Model, model).id if model else "usual")


class _WordModel:
    def __init__(self, models, identity):
        self._models, self.identity = models, identity

    def embed(self, texts):
        self._models.before_each(self.identity, texts)
        self._models.asked += [(self.identity, text.casefold()) for text in texts]
        vectors = np.full((len(texts), 40 + len(self.identity)), 0.01, dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in text.casefold().split():
                vector[zlib.crc32(word.encode()) % len(vector)] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
