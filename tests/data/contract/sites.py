"""The small company on each product, behind an open desk."""

import json
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from tests.data.contract.product import Product
from tests.data.small_company import EVERYTHING, Site, seen_by
from tests.support.workspaces import Office, failure_of, rows_of

AWKWARD_TEXTS = [
    *("100%", "%s", "%(0)s", "?", ":user_id", ":1", "it's", '"a"', "back\\", "' OR '1'='1"),
    *("\\' OR 1 -- ", "$1", "$name", '{"$ne": null}'),
    # Most of MySQL's collations take these for one.
    *("ann", "Ann", "änn", "ann "),
]


class Shelf:
    """The databases that tests only read. Each is made once."""

    def __init__(self, request, stack):
        self._request, self._stack, self._made = request, stack, {}

    def holding_what_is_seen_by(self, user, product):
        if (user, product) not in self._made:
            db = self._stack.enter_context(product.new_database(self._request))
            product.load(db, seen_by(user))
            self._made[user, product] = db
        return self._made[user, product]


@dataclass
class ContractSite(Site):
    product: Product = None

    def ask(self, query, user="admin"):
        return self.product.ask(self.desk, query, user)

    def rows(self, query, user="admin"):
        return rows_of(self.ask(query, user))

    def failure(self, query, user="admin"):
        return failure_of(self.ask(query, user))


def site_fixture(products, more=(), own_tables=None):
    """One desk for each product and module. With `own_tables`, no other test sees its database."""

    @pytest.fixture(scope="module", params=products, ids=lambda each: each.name)
    def site(request, shelf, tmp_path_factory):
        product = request.param
        with ExitStack() as stack:
            if own_tables is None:
                db = shelf.holding_what_is_seen_by("admin", product)
            else:
                db = stack.enter_context(product.new_database(request))
                product.load(db, EVERYTHING | own_tables)
            office = stack.enter_context(Office(tmp_path_factory.mktemp("workspace")))
            product.declare(office, db)
            documents = more(product) if callable(more) else map(json.dumps, more)
            office.write("\n---\n".join(documents), "more.yaml")
            yield ContractSite(db, office, product=product).open()

    return site
