"""Every product on which the contract runs."""

from tests.data.contract.mongo_product import MongoProduct
from tests.data.contract.sql_product import SqlProduct

SQL = [
    SqlProduct("sqlite"),
    SqlProduct("postgres"),
    SqlProduct("duckdb"),
    SqlProduct("mariadb"),
    SqlProduct("trino", writes=False),
]
EVERY = [*SQL, MongoProduct()]
