"""Numbers as people write them."""

import re
from decimal import Decimal

MARKS = ("point", "comma")
_LONGEST = 200
_PLAIN_FORMS = str.maketrans(
    "\uff10\uff11\uff12\uff13\uff14\uff15\uff16\uff17\uff18\uff19\uff0e\uff0c\uff0d\uff05"
    "\u2212\u2013\u00a0\u202f\u2009\u2019",
    "0123456789.,-%--   '",
)
_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD|AED|"
    r"kr\.?|zł|Kč|Ft|Fr\.|Rs\.?"
)
_SIGNS = r"(?:US|R|C|CA|A|AU|NZ|HK|S|MX)?\$|[£¥\u20a0-\u20bf\uffe5]"
# A code in front needs a space after it: CAD100 is more likely a product.
_WRITTEN = re.compile(
    rf"(?P<outer>[-+(]?) *(?P<before>{_SIGNS}|(?:{_CODES}) )? *(?P<inner>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<exponent>[eE][-+]?\d{1,3})?(?:[.,]-)?"
    rf"(?P<first>[-)]?) *(?P<after>{_SIGNS}|{_CODES}|%)? *(?P<last>[-)]?)",
    re.ASCII,
)
_SIGN_OF = {("", ""): "", ("+", ""): "", ("-", ""): "-", ("", "-"): "-", ("(", ")"): "-"}
_WHOLE = r"0|[1-9]\d*|[1-9]\d{0,2}(?:(?: \d{3})+|(?:'\d{3})+)"
_DIGITS = {
    # The last form is India's: 12,34,567.
    "point": re.compile(
        rf"({_WHOLE}|[1-9]\d{{0,2}}(?:,\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})?(?:\.(\d+))?"
    ),
    "comma": re.compile(rf"({_WHOLE}|[1-9]\d{{0,2}}(?:\.\d{{3}})+)?(?:,(\d+))?"),
}
_NOT_A_DIGIT = re.compile(r"\D")
_LEADING_ZEROS = re.compile(r"^([-+]?)0+(?=\d)")
_CODE = re.compile(r"0\d+|\d{16,}|\+\d[\d ]{6,}|\d+[eE]\d+")


def read_number(text: str, *, surely: bool = False) -> tuple[dict[str, Decimal], str] | None:
    """Its value under each decimal mark that fits, and its currency or `%`.

    `surely` says that it is known to be a number, even if it looks like a code.
    """
    text = text if text.isascii() else text.translate(_PLAIN_FORMS)
    if len(text) > _LONGEST or (not surely and is_code(text)):
        return None
    found = _WRITTEN.fullmatch(_LEADING_ZEROS.sub(r"\1", text) if surely else text)
    if not found or (found["before"] and found["after"]):
        return None
    sign = _SIGN_OF.get((found["outer"] + found["inner"], found["first"] + found["last"]))
    unit = (found["before"] or found["after"] or "").strip()
    if sign is None:
        return None
    power = int((found["exponent"] or "e0")[1:]) - (2 if unit == "%" else 0)
    values = {}
    for mark, form in _DIGITS.items():
        if parts := form.fullmatch(found["digits"]):
            whole = _NOT_A_DIGIT.sub("", parts[1] or "0")
            values[mark] = Decimal(f"{sign}{whole}.{parts[2] or ''}e{power}")
    return (values, unit) if values else None


def is_code(text: str) -> bool:
    """Whether reading these digits as a number would change them, as in 00501 or +4420794600."""
    return bool(_CODE.fullmatch(text))


def fits_a_double(number: Decimal) -> bool:
    """Whether a 64-bit float gives the same digits back."""
    nearest = float(number)
    return Decimal(repr(nearest)) == number or Decimal(f"{nearest:.17g}") == number
