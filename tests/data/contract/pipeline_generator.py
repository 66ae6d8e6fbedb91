"""Writes random pipelines with one answer each. They name hidden fields as freely as others."""

import random

_NUMBERS = {
    "customer": ("id", "rep_id", "credit"),
    "invoice": ("id", "customer_id", "total", "parts"),
    "staff": ("id", "boss_id", "salary"),
}
_TEXTS = {
    "customer": ("name", "country", "email", "memo"),
    "invoice": ("memo",),
    "staff": ("name",),
}
_RULED = ("customer", "customer", "invoice", "invoice", "staff")


class PipelineGenerator:
    def __init__(self, seed, tables):
        self._chance = random.Random(seed)

    def query(self):
        table = self._pick(*_RULED)
        ending = self._pick(self._cells, self._cells, self._cells, self._grouped, self._faceted)
        return [table, [*self._stages(table, depth=2), *ending(table)]]

    def _stages(self, table, depth):
        plain = (self._match, self._match, self._risky, self._first_few)
        joining = (self._lookup, self._piped_lookup, self._union, self._graph) if depth else ()
        makers = [self._pick(*plain, *joining) for _ in range(self._pick(1, 2, 2))]
        return [stage for make in makers for stage in make(table, depth - 1)]

    def _match(self, table, depth):
        tests = [self._test(table), self._test(table)]
        return [{"$match": self._pick(tests[0], {"$or": tests}, {"$nor": tests[:1]})}]

    def _test(self, table):
        number = self._pick(1, 2, 5, 10, 20, 30)
        return self._pick(
            {self._field(_NUMBERS[table]): {self._pick("$gte", "$lt", "$ne"): number}},
            {self._field(_NUMBERS[table]): {"$in": [1, 3, 6, 10, 20, None]}},
            {self._field(_TEXTS[table]): {"$exists": self._pick(True, False)}},
            {self._field(_TEXTS[table]): {"$not": {"$regex": "^SECRET"}}},
            {"log": {"$elemMatch": {self._pick(*_NUMBERS[table]): {"$ne": number}}}},
        )

    def _risky(self, table, depth):
        """Fails on a document that the user cannot see."""
        value = {"$toInt": self._pick("$memo", "$card.memo")}
        value = self._pick(value, {"$divide": [100, "$parts"]}) if table == "invoice" else value
        return [{"$match": {"$expr": {"$ne": [value, 7]}}}]

    def _first_few(self, table, depth):
        field = self._field((*_NUMBERS[table], *_TEXTS[table]))
        order = {field: self._pick(1, -1), "_id": 1}
        return [{"$sort": order}, {"$limit": self._pick(3, 5, 9)}]

    def _lookup(self, table, depth):
        other = self._pick(*_RULED)
        keys = {
            "localField": self._pick(*_NUMBERS[table]),
            "foreignField": self._field(_NUMBERS[other], in_arrays=False),
        }
        return self._summed_up({"$lookup": {"from": other, **keys, "as": "found"}}, other)

    def _piped_lookup(self, table, depth):
        other = self._pick(*_RULED)
        sides = [f"${self._pick(*_NUMBERS[other])}", "$$own"]
        stages = [{"$match": {"$expr": {self._pick("$eq", "$eq", "$lt"): sides}}}]
        inside = {"let": {"own": "$id"}, "pipeline": [*stages, *self._stages(other, depth)]}
        return self._summed_up({"$lookup": {"from": other, **inside, "as": "found"}}, other)

    def _union(self, table, depth):
        return [{"$unionWith": {"coll": table, "pipeline": self._match(table, depth)}}]

    def _graph(self, table, depth):
        other, step = self._pick(
            ("invoice", "customer_id"), ("invoice", "parts"), ("customer", "id")
        )
        search = {"from": other, "startWith": "$id", "connectFromField": step}
        search |= {"connectToField": "id", "depthField": "credit", "as": "found"}
        search |= self._pick({}, {"maxDepth": 1}, {"restrictSearchWithMatch": self._test(other)})
        return self._summed_up({"$graphLookup": search}, other)

    def _summed_up(self, join, other):
        """In numbers that do not depend on the order of what was found."""
        sizes = {"$map": {"input": "$found", "in": {"$bsonSize": "$$this"}}}
        field = self._pick(*_NUMBERS[other])
        total = {"$add": [{"$sum": sizes}, {"$sum": f"$found.{field}"}, {"$sum": "$joined"}]}
        return [join, {"$set": {"joined": total}}, {"$unset": "found"}]

    def _cells(self, table):
        fields = [self._field((*_NUMBERS[table], *_TEXTS[table]), in_arrays=False) for _ in "abc"]
        cells = {
            f"c{n}": {"$ifNull": [f"${each}", None]} for n, each in enumerate(["joined", *fields])
        }
        return [{"$replaceWith": cells | {"bytes": {"$bsonSize": "$$ROOT"}}}]

    def _grouped(self, table):
        key, summed = self._pick(*_TEXTS[table]), self._pick(*_NUMBERS[table])
        sums = {"sum": {"$sum": f"$card.{summed}"}, "joined": {"$sum": "$joined"}}
        return [{"$group": {"_id": f"${key}", **sums}}]

    def _faceted(self, table):
        ways = [self._pick(self._match, self._lookup, self._graph)(table, 0) for _ in "ab"]
        total = {"$group": {"_id": None, "n": {"$sum": {"$bsonSize": "$$ROOT"}}}}
        facets = {"a": [*ways[0], total], "b": [*ways[1], total]}
        return [{"$facet": facets}, {"$replaceWith": {n: {"$sum": f"${n}.n"} for n in facets}}]

    def _field(self, fields, *, in_arrays=True):
        places = ("", "", "card.", *(("log.", "log.0.") if in_arrays else ()))
        return self._pick(*places) + self._pick(*fields)

    def _pick(self, *options):
        return self._chance.choice(options)
