"""The one catalogue of phrases, in each language. The page's scripts read the same files."""

import json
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
