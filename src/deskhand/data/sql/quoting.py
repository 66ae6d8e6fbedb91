"""A name in SQL that is put together as text."""


def in_quotes(name: str, quote: str = '"') -> str:
    return quote + name.replace(quote, quote * 2) + quote
