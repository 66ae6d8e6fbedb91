"""Text without the differences that people do not mean: case, accents and ways to spell a sound."""

import re
import unicodedata

# Vowel points are optional in Hebrew and Arabic. In other scripts a mark makes another word.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670]")
_UNSEEN = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff\u2122\u00ae\u00a9]")


def _table(pairs: str) -> dict[int, str]:
    return {ord(pair[0]): pair[1:] for pair in pairs.split()}


# Unicode does not take these apart into a letter and an accent.
_PLAIN = _table("øo łl đd ðd þth æae œoe ħh ŧt ŋn əe \u0131i \u02bc' \u02bb' \u2019' \u2044/")
_CYRILLIC = "a b v g d e zh z i i k l m n o p r s t u f kh ts ch sh shch ' y ' e yu ya"
_GREEK = "a v g d e z i th i k l m n x o p r s s t y f ch ps o"
_LATIN = {
    **dict(enumerate(_CYRILLIC.split(), start=ord("\N{CYRILLIC SMALL LETTER A}"))),
    **dict(enumerate(_GREEK.split(), start=ord("\N{GREEK SMALL LETTER ALPHA}"))),
    **_table("єye ґg ђdj љlj њnj ћc џdz \u0456i \u0458j"),
}
_SOUNDS = {"ph": "f", "ck": "k", "ae": "a", "oe": "o", "ue": "u", "ou": "u", "y": "i", "z": "s"}
_SPELLED = re.compile("|".join([*_SOUNDS, "c(?![eihy])"]))
_OTHER_SCRIPT = re.compile(r"[^\W\0-\u036f]")
_DOUBLED = re.compile(r"([a-z])(?=\1)")


def plain(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", _UNSEEN.sub("", text)).casefold()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart).translate(_PLAIN))


def is_latin(text: str) -> bool:
    return text.isascii() or not _OTHER_SCRIPT.search(plain(text))


def in_latin(plain_text: str) -> str:
    """Cyrillic and Greek as someone without that keyboard would type them."""
    return plain_text if plain_text.isascii() else plain_text.translate(_LATIN)


def as_heard(words: str) -> str:
    """One spelling for `mueller` and `muller`, or for `philip` and `fillip`."""
    return _DOUBLED.sub("", _SPELLED.sub(lambda found: _SOUNDS.get(found[0], "k"), words))
