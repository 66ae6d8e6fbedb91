"""The contract's view of MongoDB. A query is a table's name and a pipeline.

Each document also holds its fields once more in an object, and again in an array of objects, where
the roles hide them too.
"""

import json
import re
from contextlib import contextmanager

from tests.data import small_company
from tests.data.contract import sql_product
from tests.data.contract.pipeline_generator import PipelineGenerator
from tests.data.contract.product import Product
from tests.support.mongodb import new_mongodb

# No kind takes a pipeline as its input, so this hands one to the gate as `mongo` does.
_ANY_PIPELINE = """
import json

from deskhand import Handle, Refused
from deskhand.core.errors import QueryError
from deskhand.data.gate import Gate


def run(desk: Handle, query: str) -> list[dict]:
    gate = Gate(desk._context, "db")
    with gate.session() as session:
        try:
            return session.aggregate(*json.loads(query), gate.scope)["rows"]
        except QueryError as error:
            raise Refused(error.message, code=error.code) from None
"""
_ASKING = "{kind: python, name: Pipeline, function: 'pipelines:run', writes: false}"


def _hiding_the_copies(definitions):
    def with_copies(found):
        fields = re.findall(r"\w+", found[1])
        return f"hide: {[f'{at}{f}' for f in fields for at in ('', 'card.', 'log.')]}"

    return re.sub(r"hide: (\[.*?]|\w+)", with_copies, definitions)


def _document(row):
    filled = {field: value for field, value in row.items() if value is not None}
    return {"_id": row["id"], **filled, "card": filled, "log": [filled, {"id": 0}]}


class MongoProduct(Product):
    name = "mongodb"

    def new_database(self, request):
        return new_mongodb()

    def load(self, db, tables):
        db.load(**{table: map(_document, rows) for table, rows in tables.items()})
        db.native.invoice.create_index("id", unique=True)

    def declare(self, office, db):
        tables = [f"{{kind: table, name: {t}, source: db, key: id}}" for t in small_company.COLUMNS]
        office.connect(db, timeout=120).write(_ANY_PIPELINE, "pipelines.py")
        roles = _hiding_the_copies(small_company.DEFINITIONS)
        office.write("\n---\n".join([roles, sql_product._NAMED, _ASKING, *tables]))

    def ask(self, desk, query, user):
        return desk.call("Pipeline", {"query": json.dumps(query)}, user=user)

    def select(self, table, **equal):
        return [
            table,
            [{"$match": equal}, {"$sort": {"id": 1}}, {"$unset": ["_id", "card", "log"]}],
        ]

    def generated(self, seed, tables):
        return PipelineGenerator(seed, tables).query()

    @contextmanager
    def directly(self, db):
        from pymongo.errors import OperationFailure

        def run(query):
            try:
                return [tuple(each.values()) for each in db.native[query[0]].aggregate(query[1])]
            except OperationFailure:
                return None

        yield run

    def write_definitions(self):
        return _hiding_the_copies(sql_product._WRITES)
