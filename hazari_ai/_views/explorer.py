"""The hand explorer's public type, which can be imported without the `notebook` extra."""

from hazari_ai._advice.results import Advice


class Explorer:
    """A hand explorer. `advice` is what it shows, with your own split as the given partition."""

    @property
    def advice(self) -> Advice | None:
        """None while the hand is not whole."""
        raise NotImplementedError
