from graphql import GraphQLError, build_schema, graphql_sync

from tests.support.workspaces import failure_of

SCHEMA = build_schema("""
    type Query { orders(city: String, after: String): Orders, secret: String }
    type Orders { nodes: [Order!]!, pageInfo: PageInfo! }
    type PageInfo { hasNextPage: Boolean!, endCursor: String }
    type Order { id: ID!, city: String, note: String }
    type Mutation { place(city: String!, amount: Float): Order }
""")
ORDERS = """query ($city: String, $after: String) {
  orders(city: $city, after: $after) { nodes { id city } pageInfo { hasNextPage endCursor } } }"""
PLACE = "mutation ($city: String!, $sum: Float) { place(city: $city, amount: $sum) { id note } }"


class Shop:
    def __init__(self):
        self.placed = []

    def __call__(self, request):
        asked = request.json
        return graphql_sync(SCHEMA, asked["query"], self, None, asked["variables"]).formatted

    def orders(self, info, city=None, after=None):
        number = int(after or 0) + 1
        page_info = {"hasNextPage": number < 3, "endCursor": str(number)}
        return {"nodes": [{"id": number, "city": city}], "pageInfo": page_info}

    def secret(self, info):
        raise GraphQLError("Not for you", extensions={"code": "FORBIDDEN"})

    def place(self, info, city, amount=None):
        if city == "Nowhere":
            raise GraphQLError("No such city", extensions={"code": "BAD_USER_INPUT"})
        self.placed.append(city)
        if city == "Crash":
            raise GraphQLError("Something broke")
        return {"id": 9, "note": self.secret if city == "Partly" else None}


def graphql(query, **keys):
    return {"kind": "graphql", "url": "${env:SERVICE}/graphql", "query": query, **keys}


def test_a_query_binds_its_variables_pages_and_fails_on_errors(define, service):
    orders = graphql(ORDERS, inputs={"city": {}}, select="orders.nodes")
    desk = define(
        Orders=orders | {"paging": {"connection": "orders"}},
        Two=orders | {"paging": {"connection": "orders", "max_pages": 2}},
        Partly=graphql("{ orders { nodes { id } } secret }"),
    ).open()
    service.answer, city = Shop(), '") { secret } #'
    rows = [{"id": str(n), "city": city} for n in (1, 2, 3)]
    assert desk.call("Orders", {"city": city}).output == {"rows": rows, "truncated": False}
    assert desk.call("Two", {"city": city}).output == {"rows": rows[:2], "truncated": True}
    assert {each.json["query"] for each in service.seen} == {ORDERS}
    assert not any("Idempotency-Key" in each.headers for each in service.seen)
    code, message = failure_of(desk.call("Partly"))
    assert code == "action_failed" and "Not for you" in message
    service.answers({"errors": [{"message": "Wait", "extensions": {"code": "THROTTLED"}}]})
    assert failure_of(desk.call("Partly"))[0] == "tool_unavailable"


def test_a_mutation_is_a_write(define, service):
    inputs = {"city": {}, "amount": {"type": "decimal", "required": False}}
    desk = define(
        Place=graphql(PLACE, inputs=inputs, variables={"sum": "${amount}"}, select="place.id"),
        Wrong=graphql("mutation { plaice }"),
    ).open()
    service.answer = shop = Shop()
    assert desk.call("Place", {"city": "York", "amount": "1.10"}).output == {"value": "9"}
    assert b'"sum":1.10' in service.seen[0].body and service.seen[0].headers["Idempotency-Key"]
    assert "Place was not done" in failure_of(desk.call("Place", {"city": "Nowhere"}))[1]
    assert "Wrong was not done" in failure_of(desk.call("Wrong"))[1]
    assert "Something broke" in desk.call("Place", {"city": "Crash"}).waiting["text"]
    partly = desk.call("Place", {"city": "Partly"}).output
    assert partly["value"] == "9" and "It was done, but" in partly["text"]
    assert shop.placed == ["York", "Crash", "Partly"]
    service.answers(b"<html>Sign in</html>")
    assert desk.call("Place", {"city": "York"}).status == "waiting"


def test_check_names_each_mistake(define):
    mistakes = [
        (graphql("{ orders "), "not valid GraphQL on its line 1"),
        (graphql('{ orders(city: "${city}") { id } }'), "Declare the variable $city"),
        (graphql("subscription { a }"), "one query or one mutation"),
        (graphql(PLACE), "Nothing gives $city a value"),
        (graphql(ORDERS, variables={"cty": "a"}), "Did you mean 'city'?"),
        (graphql("{ a }", paging={"connection": "a"}), "needs the variable $after"),
    ]
    found = define(**{f"A{n}": each for n, (each, _) in enumerate(mistakes)}).problems()
    assert all(want in got for got, (_, want) in zip(found, mistakes, strict=True)), found
