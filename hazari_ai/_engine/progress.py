"""How long work tells its caller where it is. Computing code never prints."""


class Progress:
    """Reports nothing. The command line passes a subclass that draws on standard error."""

    def note(self, message: str) -> None:
        """Something that a waiting person should know, in one line."""

    def start(self, task: str, total: int) -> None:
        """A new task of `total` steps (0 if unknown) begins, and the one before is over."""

    def advance(self, steps: int = 1) -> None:
        """Steps of the present task are done."""


SILENT = Progress()
