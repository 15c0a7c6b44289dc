"""The phrases of reasons and refusals, in each language. JavaScript reads the same files."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "bn")


@cache
def phrases(language: str) -> dict[str, str]:
    """By key. A phrase marks the place of each value as `{name}`."""
    found: dict[str, str] = json.loads(Path(__file__).with_name(f"{language}.json").read_bytes())
    return found


@dataclass(frozen=True)
class Words:
    language: str

    def say(self, key: str, **values: object) -> str:
        return phrases(self.language)[key].format(**values)

    def knows(self, key: str) -> bool:
        return key in phrases(self.language)

    def figure(self, text: str) -> str:
        """A figure in the language's own digits. Cards keep the digits that are printed on them."""
        digits = str.maketrans("0123456789", self.say("digits"))
        return text.translate(digits).replace(" to ", self.say("to"))

    def refusal(self, message: str) -> str:
        """An error's message in this language, if it is about cards. Any other stays in English.

        The rule book raises its errors in English, so the message is matched to its English phrase.
        """
        return message if self.language == "en" else self._translated(message, "refusal.")

    def _translated(self, text: str, prefix: str) -> str:
        for key, phrase in phrases("en").items():
            if key.startswith(prefix) and (found := re.fullmatch(_pattern(phrase), text)):
                values = {name: self._value(each) for name, each in found.groupdict().items()}
                return self.say(key, **values)
        return text

    def _value(self, text: str) -> str:
        if re.fullmatch(r"[\d, ]+", text):
            return self.figure(text)
        if self.knows(f"kind.{text}"):
            return self.say(f"kind.{text}")
        return self._translated(text, "part.")


def _pattern(phrase: str) -> str:
    """A regular expression that matches the phrase, with a named group for each of its values."""
    return re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(phrase))
