"""A name may be added. To remove or rename one is a breaking change."""

from tests.public_names import pinned, present


def test_no_public_method_flag_route_or_key_has_gone():
    kept = pinned()
    assert {place.split()[0] for place, _ in kept} == {
        *"python commands deskhand http yaml errors variables".split()
    }
    assert sorted(kept - present()) == []
