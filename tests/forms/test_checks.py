import pytest

OTHERS = """
kind: prompt
name: Sort
inputs: {letter: {}}
outputs: {topic: {}, sender: {type: object, fields: {name: {}}}}
user: ${letter}
---
kind: prompt
name: Reply
inputs: {topic: {}, length: {type: integer, required: false}}
user: ${topic} ${length}
---
{kind: json, name: Pick, data: [1], select: "@"}
"""
SORT = "fields: {letter: {}, about: {}}, buttons: {sort: {call: Sort, %s}}"


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("title: Empty", "A form needs an `action`, or `buttons`."),
        ("action: Repyl", "There is no action 'Repyl'. Did you mean 'Reply'?"),
        ("action: Reply, sections: {fields: [topic, lenght]}", "Did you mean 'length'?"),
        ("action: Reply, sections: {fields: length}", "'topic' is required, so a section must"),
        ("action: Reply, sections: {fields: [topic, topic]}", "'topic' is in the form twice."),
        ("action: Reply, fields: {topic: {type: date}}", "The action declares 'topic'."),
        ("action: Reply, fields: {length: {default: long}}", "'length' must be a whole number"),
        ("action: Reply, fields: {more: {type: strng}}", "Did you mean 'string'?"),
        ("action: Reply, with: {lenght: 3}", "Reply takes no input 'lenght'. Did you mean"),
        ("action: Reply, with: {length: '${topc}'}", "no field 'topc'. Did you mean 'topic'?"),
        (SORT % "fill: {about: topic}", "Sort needs 'letter'. Give it in `send` or `with`."),
        (SORT % "send: [letter, about], fill: {about: topic}", "Sort takes no input 'about'."),
        (SORT % "send: letter, fill: {abuot: topic}", "Did you mean 'about'?"),
        (SORT % "send: letter, fill: {about: topik}", "Sort gives no 'topik'. Did you mean"),
        (SORT % "send: letter, fill: {about: sender.nam}", "no field 'nam'. Did you mean 'name'?"),
        ("fields: {a: {}}, buttons: {b: {call: Pick, fill: {a: value}}}", "cannot call Pick"),
    ],
)
def test_a_mistake_in_a_form_is_named_once(office, keys, said):
    office.write(OTHERS).write(f"{{kind: form, name: Post, {keys}}}", "form.yaml")
    (problem,) = office.problems()
    assert problem.startswith("form.yaml:1: ")
    assert said in problem


def test_a_form_for_a_predictor_is_checked_against_its_table(office, sqlite_db):
    sqlite_db.run("CREATE TABLE bill (id integer PRIMARY KEY, amount integer, outcome text)")
    office.connect(sqlite_db, "bill").write("""
        {kind: predictor, name: Late, table: bill, target: outcome}
        ---
        kind: form
        name: Risk
        fields: {amont: {type: integer}, risk: {type: decimal}}
        buttons:
          judge: {call: Late, send: amont, fill: {risk: probabilities.late}}
    """)
    (problem,) = office.problems()
    assert problem == "definitions.yaml:7: Late takes no input 'amont'. Did you mean 'amount'?"


@pytest.mark.parametrize("origin", ["*", "https://*.crm.test", "https://crm.test/app", "crm.test"])
def test_a_site_that_may_embed_is_one_whole_origin(office, origin):
    (problem,) = office.write(f"{{kind: server, name: main, embed_in: '{origin}'}}").problems()
    assert "An origin is http:// or https://" in problem
