from tests.support.workspaces import failure_of, rows_of

RATES = [{"zone": "north", "rate": 0.1, "rep": "ann"}, {"zone": "south", "rate": 0.2}]


def query(**keys):
    return {"kind": "json", **keys}


def test_data_a_file_an_output_and_an_input_are_queried(define, office):
    zone = {"zone": {}}
    desk = define(
        Rates=query(data=RATES, select="[?zone == $zone]", inputs=zone),
        Total=query(data=RATES, select="[sum([].rate), avg([].rate), max_by(@, &rate).zone]"),
        Tenth=query(data=RATES, select="[?rate == `0.1`] | [0].[zone, '$zone', to_string(rate)]"),
        Mine=query(data=RATES, select="[?rep == $user_rep]"),
        Filed=query(file="rates.jsonl", limit=1),
        Count=query(call="Filed", select="length(rows)"),
        Rate=query(
            call="Rates", select="rows[0].rate", inputs=zone, **{"with": {"zone": "${zone}"}}
        ),
        Given=query(select="$order.lines[0]", inputs={"order": {"type": "object"}}),
        Misfit=query(data=RATES, select="sum([].zone)"),
        clerk={"kind": "role", "actions": ["Rate", "Mine"]},
        ann={"kind": "user", "roles": ["clerk"]},
    ).open()
    assert rows_of(desk.call("Rates", {"zone": "north"})) == RATES[:1]
    assert rows_of(desk.call("Rates", {"zone": "' || `true` || '"})) == []
    assert [row["value"] for row in rows_of(desk.call("Total"))] == [0.3, 0.15, "south"]
    assert [row["value"] for row in rows_of(desk.call("Tenth"))] == ["north", "$zone", "0.1"]
    assert desk.call("Rate", {"zone": "south"}).output == {"value": 0.2}
    assert desk.call("Given", {"order": {"lines": [4]}}).output == {"value": 4}
    assert "sum() needs" in failure_of(desk.call("Misfit"))[1]
    assert failure_of(desk.call("Mine", user="ann"))[0] == "forbidden"
    assert failure_of(desk.call("Rate", {"zone": "south"}, user="ann"))[0] == "forbidden"
    assert "Rate" not in [each["name"] for each in desk.actions(user="ann")]
    office.write('\ufeff{"a": 0.12345678901234567890}\r\n\r\n{"a": 2}\r\n', "rates.jsonl")
    assert desk.call("Filed").output == {
        "rows": [{"a": "0.12345678901234567890"}],
        "truncated": True,
    }
    assert desk.call("Count").output == {"value": 1, "truncated": True}
    office.write('{"a": 1}\n{"a": }', "rates.jsonl")
    assert "Line 2 of rates.jsonl is not valid JSON" in failure_of(desk.call("Filed"))[1]


def test_check_names_each_mistake(define):
    mistakes = [
        (query(data=[], call="Get", **{"with": {"id": 1}}), "one of `data`, `file` and `call`"),
        (query(data=[], select="[?a == $b]"), "Nothing is named 'b'"),
        (query(call="A2"), "in a circle"),
        (query(call="Post"), "only reads"),
        (query(call="Get"), "Get needs 'id'"),
    ]
    others = {"Post": {"method": "POST"}, "Get": {"inputs": {"id": {}}}}
    found = define(**{f"A{n}": each for n, (each, _) in enumerate(mistakes)}, **others).problems()
    assert all(want in got for got, (_, want) in zip(found, mistakes, strict=True)), found
    assert "gone.json cannot be read" in define(A=query(file="gone.json")).problems()[0]
