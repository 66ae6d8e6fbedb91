"""Lengths of time, schedules and timers."""

from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from benchmarks.parsers.fuzzing import Fuzzer, Round, as_a_setting
from deskhand.connectors.audiences.windows import Window
from deskhand.core.durations import in_words, seconds_in
from deskhand.core.retry_after import seconds_to_wait
from deskhand.flows.cmmn.duties import timer_for
from deskhand.flows.triggers import cron

_NOW = datetime(2031, 3, 29, 12, 7, tzinfo=UTC)
_UNITS = {"s": 1, " min": 60, "h": 3_600, " days": 86_400, "W": 604_800}


def durations(one: Round) -> None:
    """The parts add up, and a length that is put in words reads as itself."""
    chance = one.chance
    parts = [(chance.randint(1, 99), unit) for unit in chance.sample(list(_UNITS), 2)]
    text = chance.choice((" ", ", ", "")).join(f"{number}{unit}" for number, unit in parts)
    seconds = one.valid(seconds_in, text)
    assert seconds == sum(number * _UNITS[unit] for number, unit in parts)
    assert one.valid(seconds_in, in_words(seconds)) == seconds
    one.mutant(as_a_setting(seconds_in), one.mutate.text(text))


def windows(one: Round) -> None:
    def opening(text: str) -> object:
        return Window.read(text).first(_NOW)

    days = one.chance.randrange(36_600)
    assert one.valid(opening, f"{days} days") == _NOW.date() - timedelta(days=days)
    text = f"{one.chance.randrange(101)} {one.chance.choice(('hours', 'w', 'months', 'years'))}"
    one.mutant(as_a_setting(opening), one.mutate.text(text))


def schedules(one: Round) -> None:
    """The next tick is the first minute that fits."""
    chance = one.chance
    step, hour, second = chance.randint(1, 30), chance.randrange(23), chance.randrange(60)
    text = f"{second} */{step} {hour}-{hour + 1} ? * *"
    minutes = (_NOW + timedelta(minutes=n, seconds=second) for n in count(second == 0))
    fitting = (each for each in minutes if each.minute % step == 0 and 0 <= each.hour - hour <= 1)
    assert one.valid(lambda it: next(cron.ticks(it, UTC, _NOW)), text) == next(fitting)
    text = chance.choice((text, "30 1 L,15 JAN-JUN *", "0 0 * * FRI#2", "@daily", "0 9 LW * 5L"))
    one.mutant(as_a_setting(_next_tick), one.mutate.text(text))


def _next_tick(text: str) -> datetime | None:
    return next(cron.ticks(cron.checked(text), ZoneInfo("Europe/London"), _NOW), None)


def timers(one: Round) -> None:
    def due(text: str) -> datetime | None:
        (timer := timer_for(text)).check()
        return None if timer.sql or timer.times == 0 else timer.due(one.club.admin, text)

    days, minutes = one.chance.randrange(999), one.chance.randrange(999)
    text = f"{one.chance.choice(('', 'R/', 'R3/'))}P{days}DT{minutes}M"
    start = one.club.admin.now.replace(microsecond=0)
    assert one.valid(due, text) == start + timedelta(days=days, minutes=minutes)
    others = ("P1Y2M3WT4H5,5S", "2031-01-31", "9999-12-31T23:00-01:00", "0001-01-01T00:00Z")
    one.mutant(due, one.mutate.text(one.chance.choice((text, *others))))


def retry_after(one: Round) -> None:
    def wait(text: str) -> float | None:
        return seconds_to_wait({"retry-after": text})

    seconds = one.chance.randrange(10_000)
    assert one.valid(wait, str(seconds)) == seconds
    text = one.chance.choice(("1.5", "Wed, 21 Oct 2099 07:28:00 GMT", "21-Oct-99 07:28 +0100"))
    assert (one.mutant(wait, one.mutate.text(text)) or 0) >= 0


FUZZERS = (
    Fuzzer("durations", durations, 100),
    Fuzzer("windows of rules", windows, 40),
    Fuzzer("schedules", schedules, 50),
    Fuzzer("timers", timers, 100),
    Fuzzer("Retry-After", retry_after, 100),
)
