"""Cards in words, and as apps write them, turned into the letters that the rule book reads."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from hazari_ai._base.checks import plain, quoted
from hazari_ai._base.errors import CardError
from hazari_ai._game import cards
from hazari_ai._game.cards import Card

_SPELLINGS = {
    "A": "ace টেক্কা এক্কা",
    "K": "king সাহেব রাজা",
    "Q": "queen বিবি রানি রানী রাণী",
    "J": "jack knave গোলাম",
    "10": "ten দশ দহলা",
    "9": "nine নয় নহলা",
    "8": "eight আট আট্টা আটা",
    "7": "seven সাত সাত্তা সাতা",
    "6": "six ছয় ছক্কা",
    "5": "five পাঁচ পাঞ্জা",
    "4": "four চার চৌকা",
    "3": "three তিন তিরি",
    "2": "two deuce দুই দুরি",
    "S": "spade spades ইস্কাপন ইশকাপন ইস্কাবন",
    "H": "heart hearts হরতন",
    "D": "diamond diamonds রুইতন রুহিতন",
    "C": "club clubs চিড়িতন চিড়তন চিরতন চিরিতন",
    "": "of and rank suit ও আর এবং",
}
LETTERS = {plain(word): key for key, words in _SPELLINGS.items() for word in words.split()}
_COURT_NUMBERS = {"11": "J", "12": "Q", "13": "K", "14": "A"}
_OF = "ের"  # the ending of a Bengali suit that stands before its rank
# A capital starts a word, as in `KingOfSpades`.
_WORD = re.compile("[A-Z][a-z]+|[a-z]{2,}|[A-Z]{2,}|[\u0980-\u09e3]+")
_ZERO_FOR_TEN = re.compile(r"\b0(?=[SHDC]\b)", re.IGNORECASE)
_USUAL = {
    case(rank + suit): card
    for card in cards.DECK
    for rank in (str(card)[0], card.rank_name)
    for suit in (cards.SUITS[card.suit], cards.SUIT_SYMBOLS[card.suit])
    for case in (str.upper, str.lower)
}


@lru_cache
def usual_cards(text: str) -> list[Card]:
    """The words of a text that are cards in their usual spelling, such as `AS` or `10♥`."""
    return [_USUAL[word] for word in cards.words_of(text) if word in _USUAL]


def read_any_cards(text: str) -> list[Card]:
    """The cards in a text of any spelling, in the order written."""
    if len(text) > cards.MAX_TEXT:
        return cards.read_cards(text)  # This refuses the text as too long.
    with suppress(KeyError):  # Nearly all text is this simple, and this way is far quicker.
        return [_USUAL[word] for word in text.split()]
    if are_bare_numbers(cards.words_of(plain(text))):
        raise CardError(
            f"bare numbers such as {quoted(text.strip(), 20)} are ambiguous, since programs "
            "number cards differently; expected a rank and a suit, such as AS or 10H"
        )
    return cards.read_cards(respelt(text))


def respelt(text: str) -> str:
    """Plain text with each word for a rank or a suit as its letter. Other words stay."""
    spelt = _WORD.sub(_as_letter, plain(text))
    return _ZERO_FOR_TEN.sub("10", spelt.replace("_", " "))


def are_bare_numbers(words: list[str]) -> bool:
    """Whether words are cards' numbers. Four would not show it, as a bridge hand has four."""
    return len(words) > cards.BIG and all(
        word.isdecimal() and len(word) < 3 and int(word) <= len(cards.DECK) for word in words
    )


def card_in_object(fields: Mapping[Any, Any]) -> list[Any]:
    """What names the card in an object such as `{"suit": "spades", "rank": "K"}`, if anything."""
    named = {str(key).strip().lower(): value for key, value in fields.items()}
    rank = [named[key] for key in ("rank", "face", "value") if key in named][:1]
    if rank and "suit" in named:
        return [_COURT_NUMBERS.get(str(rank[0]), rank[0]), named["suit"]]
    return [named[key] for key in ("code", "card") if key in named and "hand" not in named][:1]


def _as_letter(word: re.Match[str]) -> str:
    letter = LETTERS.get(word[0].lower().removesuffix(_OF))
    return word[0] if letter is None else f"{letter} "
