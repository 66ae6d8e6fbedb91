"""A name's spelling as a vector, so that the first stage finds what a model would not."""

import hashlib
from collections.abc import Sequence

import numpy as np

from deskhand.llm.vectors import Vectors, unit_rows
from deskhand.search.ranking.letters import as_heard
from deskhand.search.ranking.nicknames import other_forms
from deskhand.search.ranking.words import Name

_LETTERS_WIDTH = 224
_INITIALS_WIDTH = 32
_LONGEST_ACRONYM = 6
_PAIR_WEIGHT = 0.6
_OPENING_WEIGHT = 1.4
_NICKNAME_WEIGHT = 0.8
_GAP = ord(" ")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def letter_vectors(names: Sequence[Name]) -> Vectors:
    return unit_rows(_letter_counts(names))


def wanted_letters(name: Name) -> Vectors:
    """With the letters of its words' other forms, so that Bob finds Robert."""
    forms = [sorted(other_forms(word)) for word in name.words]
    weights = [_NICKNAME_WEIGHT / len(each) ** 0.5 for each in forms for _ in each]
    own, other = _letter_counts([name, Name([form for each in forms for form in each], weights)])
    return np.asarray((own + other) / (np.linalg.norm(own) or 1), dtype=np.float32)


def initials_vectors(names: Sequence[Name]) -> Vectors:
    """Nearly at right angles, unless two names shorten to the same letters."""
    size = _INITIALS_WIDTH // 8
    digests = [hashlib.blake2b(_shortened(n).encode(), digest_size=size).digest() for n in names]
    bits = np.unpackbits(np.frombuffer(b"".join(digests), dtype=np.uint8))
    return unit_rows(bits.reshape(len(names), _INITIALS_WIDTH) - 0.5)


def may_be_an_acronym(name: Name) -> bool:
    words = [name.words[place] for place in name.main_places]
    letters = "".join(words)
    is_one_word = len(words) in (1, len(letters))
    return is_one_word and letters.isalpha() and 2 <= len(letters) <= _LONGEST_ACRONYM


def _shortened(name: Name) -> str:
    places = name.main_places
    return name.words[places[0]] if len(places) == 1 else name.initials[:_LONGEST_ACRONYM]


def _letter_counts(names: Sequence[Name]) -> Vectors:
    """Each word's runs of two and three letters, hashed. A long word counts as a short one does."""
    words = [word for name in names for word in name.words]
    text = as_heard(f" {' '.join(words)} ") if words else " "
    letters = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32).astype(np.uint64)
    is_gap = letters == _GAP
    # A run belongs to the word that its first letter is in, or that its opening gap leads to.
    word_at = np.cumsum(is_gap)[:-1] - 1
    sizes = np.bincount(word_at, minlength=len(words))
    weights = np.array([each for name in names for each in name.weights]) / np.sqrt(sizes)
    rows = np.repeat(np.arange(len(names)), [len(name.words) for name in names])

    pairs = _mixed(_mixed(letters[:-1]) + letters[1:])
    pair_weights = weights[word_at] * np.where(is_gap[:-1], _OPENING_WEIGHT, _PAIR_WEIGHT)
    triples = _mixed(pairs[:-1] + letters[2:])
    triple_weights = weights[word_at[:-1]] * ~is_gap[1:-1]

    hashes = np.concatenate([pairs, triples]) >> np.uint64(32)
    signed = np.concatenate([pair_weights, triple_weights]) * np.where(hashes >> 31, 1, -1)
    cells = rows[np.concatenate([word_at, word_at[:-1]])] * _LETTERS_WIDTH
    cells += (hashes % _LETTERS_WIDTH).astype(np.int64)
    counts = np.bincount(cells, signed, minlength=len(names) * _LETTERS_WIDTH)
    return counts.reshape(len(names), _LETTERS_WIDTH).astype(np.float32)


def _mixed(numbers: np.ndarray) -> np.ndarray:
    product = numbers * _MIXER
    return np.asarray((product ^ (product >> np.uint64(29))) * _MIXER)
