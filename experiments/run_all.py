"""Run every experiment, or those named. Other flags, such as --quick, go to each script."""

import argparse
import runpy
import subprocess
import sys
import time
from pathlib import Path

from experiments.common import add_common_flags

FOLDER = Path(__file__).resolve().parent


def find_scripts() -> list[Path]:
    """An experiment is a file with a main guard. The others are shared code."""
    files = sorted(FOLDER.glob("*/*.py"))
    return [path for path in files if '__name__ == "__main__"' in path.read_text(encoding="utf-8")]


def run_script(script: Path, flags: list[str]) -> None:
    module = f"experiments.{script.parent.name}.{script.stem}"
    if "--quick" in flags:  # At this size, starting a process would be most of the time.
        sys.argv = [module, *flags]
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    elif subprocess.run([sys.executable, "-m", module, *flags], check=False).returncode:
        sys.exit(f"{module} failed")


def main() -> None:
    scripts = find_scripts()
    known = sorted({path.parent.name for path in scripts}) + [path.stem for path in scripts]
    parser = argparse.ArgumentParser("python -m experiments.run_all", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    add_common_flags(parser)
    given = parser.parse_intermixed_args()
    names = given.names
    if unknown := [name for name in names if name not in known]:
        parser.error(f"{unknown[0]} is no subject or script; there are {', '.join(known)}")
    flags = [f"--seed={given.seed}"] + ["--quick"] * given.quick + ["--medium"] * given.medium
    flags += [f"--{name}={value}" for name in ("out", "threads") if (value := getattr(given, name))]
    for script in scripts:
        if not names or script.stem in names or script.parent.name in names:
            print(f"== {script.stem} ==", flush=True)
            start = time.monotonic()
            run_script(script, flags)
            print(f"== {script.stem} took {time.monotonic() - start:.1f} s ==", flush=True)


if __name__ == "__main__":
    main()
