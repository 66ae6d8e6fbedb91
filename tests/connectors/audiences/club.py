"""A club's members and their purchases, with gaps in every field."""

import json
import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

NOW = datetime(2031, 5, 31, 0, 30, tzinfo=UTC)
ZONE = "America/New_York"
LOCAL_NOW = datetime(2031, 5, 30, 20, 30)

SCHEMA = """
CREATE TABLE member (
    id INTEGER PRIMARY KEY, city VARCHAR(20), age INTEGER, joined DATE, active BOOLEAN,
    area VARCHAR(1), income INTEGER
);
CREATE TABLE purchase (
    id INTEGER PRIMARY KEY, member_id INTEGER, made TIMESTAMP, amount DECIMAL(8, 2),
    channel VARCHAR(20)
);
"""
CITIES = ["Leeds", "LEEDS", "York", "O'Hara", "100%_sure!", "100 x sure", "a\\b", ""]
CHANNELS = ["web", "Shop", "phone"]
AMOUNTS = [Decimal(each) for each in ("0.10", "0.20", "0.30", "5.00", "-5.00")]
DAYS_AGO = [-1, 0, 1, 7, 8, 30, 31, 90, 91, 92, 365, 366]
HOURS_AGO = [-4, -1, 0, 2, 3, 20.5, 21, 44.5, 45, 188.5, 189, 740.5, 741, 3000]


def some_rows(seed):
    chance = random.Random(seed)

    def maybe(values):
        return None if chance.random() < 0.2 else chance.choice(values)

    days = [LOCAL_NOW.date() - timedelta(days=each) for each in DAYS_AGO]
    times = [LOCAL_NOW - timedelta(hours=each) for each in HOURS_AGO]
    members = [
        {
            "id": key,
            "city": maybe(CITIES),
            "age": maybe([17, 18, 40, 65]),
            "joined": maybe(days),
            "active": maybe([True, False]),
            "area": chance.choice("NS"),
            "income": maybe([10, 90]),
        }
        for key in range(1, 41)
    ]
    purchases = [
        {
            "id": key,
            "member_id": maybe([*range(1, 29), 99]),
            "made": maybe(times),
            "amount": maybe(AMOUNTS),
            "channel": maybe(CHANNELS),
        }
        for key in range(1, 121)
    ]
    return members, purchases


def fill(db, members, purchases):
    def written(value):
        if isinstance(value, date) and db.product == "trino":
            return f"{'TIMESTAMP' if isinstance(value, datetime) else 'DATE'} '{value}'"
        if isinstance(value, str) and db.product == "mariadb":
            value = value.replace("\\", "\\\\")
        if isinstance(value, str | date):
            return "'" + str(value).replace("'", "''") + "'"
        return "NULL" if value is None else str(value)

    spelt = {"trino": (" PRIMARY KEY", ""), "mariadb": ("TIMESTAMP", "DATETIME")}
    db.run(SCHEMA.replace(*spelt.get(db.product, ("", ""))))
    for table, rows in (("member", members), ("purchase", purchases)):
        listed = ", ".join(f"({', '.join(map(written, row.values()))})" for row in rows)
        db.run(f"INSERT INTO {table} VALUES {listed}")


def audience(*segments, **more):
    """As YAML, which JSON is too."""
    definition = {
        "kind": "audience",
        "name": "Club",
        "table": "member",
        "key": "id",
        "behaviours": {"purchase": {"customer": "member_id", "time": "made"}},
        "folders": [{"name": "All", "segments": segments}],
    }
    return json.dumps(definition | more, default=str, indent=1)
