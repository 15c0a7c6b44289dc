"""Undoing what keyboards, phones and word processors do to typed text."""

import unicodedata

_STRAIGHT = str.maketrans(
    {
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‘’‚‛", "'"),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        # The selectors that make a symbol an emoji, and the end-of-file mark of DOS.
        **dict.fromkeys("\ufe0e\ufe0f\x1a"),
    }
)


def plain(text: str) -> str:
    """The text with straight quotes, plain spaces, dashes and digits, and nothing invisible."""
    if text.isascii():
        return text.replace("\x1a", "")
    return "".join(
        str(unicodedata.decimal(char, char))
        for char in unicodedata.normalize("NFKC", text).translate(_STRAIGHT)
        if unicodedata.category(char) != "Cf"
    )
