"""Names are kept as typed. They are matched in one form, and shown in another."""

import re
import unicodedata

from hazari_ai._base.checks import plain

# These characters break a line, steer a terminal, reverse later text, or are illegal in XML.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def folded(name: str) -> str:
    """The form in which two spellings of a name are equal, whatever their case and composition."""
    return " ".join(unicodedata.normalize("NFC", plain(name).casefold()).split())


def printable(text: str) -> str:
    """Text on one line, with `?` for each control character. Joiners are spelling, and stay."""
    return _UNPRINTABLE.sub("?", text)
