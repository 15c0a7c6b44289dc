"""Run every experiment in this folder, or those named."""

import argparse
import runpy
import subprocess
import sys
import time
from pathlib import Path

FOLDER = Path(__file__).resolve().parent


def find_scripts() -> dict[str, Path]:
    """An experiment is a file with a main guard. The others are shared code."""
    return {
        path.stem: path
        for path in sorted(FOLDER.glob("*.py"))
        if path.stem != "run_all" and '__name__ == "__main__"' in path.read_text(encoding="utf-8")
    }


def run_here(script: Path, flags: list[str]) -> None:
    """In this process, which at the quick size saves most of the time."""
    sys.argv = [str(script), *flags]
    try:
        runpy.run_path(str(script), run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            raise


def main() -> None:
    scripts = find_scripts()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(scripts))
    parser.add_argument("--quick", action="store_true", help="tiny sizes; results/ is left alone")
    parser.add_argument("--out", type=Path, help="a folder to use in place of results/")
    given = parser.parse_args()
    if unknown := [name for name in given.names if name not in scripts]:
        parser.error(f"no experiment is named {unknown[0]}; there are {', '.join(scripts)}")
    for name in given.names or scripts:
        print(f"== {name} ==", flush=True)
        start, flags = time.monotonic(), ["--out", str(given.out / name)] if given.out else []
        if given.quick:
            run_here(scripts[name], [*flags, "--quick"])
        elif subprocess.run([sys.executable, scripts[name], *flags], check=False).returncode:
            sys.exit(f"{name} failed")
        print(f"== {name} took {time.monotonic() - start:.1f} s ==", flush=True)


if __name__ == "__main__":
    main()
