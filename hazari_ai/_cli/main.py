"""How the program starts and ends. It imports late, so that Ctrl-C is answered from the start."""

import gc
import os
import signal
import sys

from hazari_ai._base.errors import HazariError
from hazari_ai._base.files import guard_stderr, guarding_stdout

BAD_INPUT, INTERRUPTED = 2, 130

_interrupts: list[int] = []


def run(arguments: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    try:
        status = _run_command(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Exception as error:
        # A library that is loading or compiling may turn Ctrl-C into an error of its own.
        status = INTERRUPTED if _interrupts else _refuse(error)
    if status == INTERRUPTED:
        _say_stopped()
    return status


def _run_command(arguments: list[str]) -> int:
    from hazari_ai._cli.commands import build_app

    app = build_app(*arguments[:1])
    with guarding_stdout():
        return int(app(arguments, prog_name="hazari", standalone_mode=False) or 0)


def _refuse(error: Exception) -> int:
    """Bad input gets one line. Any other error is the program's fault, and is raised again."""
    from hazari_ai._cli.output import warn

    # Typer's usage errors have no public class in common across its versions.
    if hasattr(error, "format_message"):
        message = error.format_message()
    elif isinstance(error, HazariError):
        message = str(error)
    else:
        raise error
    warn("hazari: " + " ".join(message.splitlines()))
    return BAD_INPUT


def _say_stopped() -> None:
    print("hazari: stopped", file=sys.stderr, flush=True)


def _interrupt(number: int, _frame: object) -> None:
    _interrupts.append(number)
    raise KeyboardInterrupt


def _on_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """Stop at a Ctrl-C inside a callback of Numba's compiler, which Python would only print."""
    if not isinstance(unraisable.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(unraisable)
        return
    try:
        from hazari_ai._cli.output import clear_progress

        clear_progress()
    finally:
        _say_stopped()
        os._exit(INTERRUPTED)


def main() -> None:
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # A background job ignores it.
        signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = _on_unraisable
    guard_stderr()
    # Nothing here multiplies large matrices, and starting BLAS's threads slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading Numba makes many lasting objects, which the collector would scan again and again.
    gc.set_threshold(50_000)
    status = run()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # From here on, Ctrl-C just ends the process.
    gc.freeze()
    sys.exit(status)
