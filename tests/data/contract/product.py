"""What the contract needs to know of a database product. Each one is listed in products.py."""

from abc import ABC, abstractmethod


class Product(ABC):
    """A `query` is whatever the product's free-form reading action takes: SQL text, or a pipeline.

    The data is the small company's. A database has `url` and `product`.
    """

    name: str
    writes: bool = True
    fails_on_hidden_rows: bool = True
    """Whether some generated queries raise an error where no rule keeps rows from them."""

    @abstractmethod
    def new_database(self, request):
        """A context manager for an empty database."""

    @abstractmethod
    def load(self, db, tables):
        """Store these rows, by table. `id` is the key."""

    @abstractmethod
    def declare(self, office, db):
        """Write the source `db`, the company's tables and what `ask` calls. Also these:

        - the small company's roles `rep` and `auditor`, and its users `rita` and `both`
        - the role `named`, which reads the items whose `name` is the user's attribute `label`
        """

    @abstractmethod
    def ask(self, desk, query, user):
        """The result of a query through the gate."""

    @abstractmethod
    def select(self, table, **equal):
        """A query for the whole rows whose fields have these values, in the order of `id`."""

    @abstractmethod
    def generated(self, seed, tables):
        """A random query that is valid for these tables, and has one answer."""

    @abstractmethod
    def directly(self, db):
        """A context manager for a function that runs a query around the gate.

        That gives a list of rows, each a tuple of values, or None if the database refuses.
        """

    def write_definitions(self):
        """YAML for the writes that test_writes.py describes."""
        raise NotImplementedError
