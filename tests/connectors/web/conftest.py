import json

import pytest

from tests.support.network import Service, leave_the_real_network


@pytest.fixture
def service(office, monkeypatch):
    """A web service, whose address is in the variable SERVICE."""
    leave_the_real_network(monkeypatch)
    made = office.enter_context(Service())
    monkeypatch.setenv("SERVICE", made.url)
    return made


@pytest.fixture
def define(office):
    """Writes definitions by name. Unless said, each is a `rest` call of the service."""

    def write(**definitions):
        usual = {"kind": "rest", "url": "${env:SERVICE}/things"}
        documents = [
            ({} if "kind" in each else usual) | {"name": name, **each}
            for name, each in definitions.items()
        ]
        return office.write("\n---\n".join(map(json.dumps, documents)))

    return write
