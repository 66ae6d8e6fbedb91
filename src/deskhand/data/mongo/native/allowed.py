"""What a pipeline may use. None of these writes, runs code, or reads anything but its input."""

from collections.abc import Collection

from deskhand.core.errors import QueryError, nearest, shortened


def _operators(text: str) -> frozenset[str]:
    return frozenset(f"${word}" for word in text.split())


EXPRESSIONS = _operators("""
    abs add ceil divide exp floor ln log log10 mod multiply pow round sqrt subtract trunc
    sin cos tan asin acos atan atan2 degreesToRadians radiansToDegrees
    and or not cmp eq ne gt gte lt lte cond ifNull switch let
    arrayElemAt arrayToObject concatArrays filter first firstN in indexOfArray isArray last lastN
    map maxN minN objectToArray range reduce reverseArray size slice sortArray zip
    allElementsTrue anyElementTrue setDifference setEquals setIntersection setIsSubset setUnion
    mergeObjects getField setField unsetField binarySize bsonSize
    concat indexOfCP ltrim rtrim trim regexFind regexFindAll regexMatch replaceOne replaceAll
    split strLenBytes strLenCP strcasecmp substr substrCP toLower toUpper
    dateAdd dateDiff dateFromParts dateFromString dateSubtract dateToParts dateToString dateTrunc
    dayOfMonth dayOfWeek dayOfYear hour isoDayOfWeek isoWeek isoWeekYear millisecond minute month
    second week year
    convert isNumber type toBool toDate toDecimal toDouble toInt toLong toObjectId toString
    addToSet avg bottom bottomN count max median min percentile push stdDevPop stdDevSamp sum
    top topN
    covariancePop covarianceSamp denseRank derivative documentNumber expMovingAvg integral
    linearFill locf rank shift
""")
TESTS = _operators(
    "eq ne gt gte lt lte in nin all exists type size mod regex options not elemMatch"
)
CONNECTIVES = _operators("and or nor")
SYSTEM_VARIABLES = frozenset({"ROOT", "CURRENT", "NOW", "REMOVE", "DESCEND", "PRUNE", "KEEP"})


def insist_on(name: str, allowed: Collection[str], what: str) -> None:
    if name not in allowed:
        meant = nearest(name, allowed)
        is_a_slip = meant and abs(len(meant) - len(name)) < 2 and meant[:3] == name[:3]
        advice = f" Did you mean '{meant}'?" if is_a_slip else ""
        raise QueryError(
            f"The {what} {shortened(name)} is not allowed.{advice}", code="sql_refused"
        )


def malformed(what: str, expected: str) -> QueryError:
    return QueryError(f"{what} takes {expected}.")
