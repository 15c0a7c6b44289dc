"""Run Hazari AI from a clone. The first use sets up an environment in .venv.

python run.py best AS AH AD KS QS JS 10S 8H 8C 7H 5D 3D 2C    any hazari command
python run.py serve                                           the app in a browser
python run.py --help                                          the list of them
python run.py test [PYTEST ARGUMENTS]                         the tests
python run.py lab [JUPYTERLAB ARGUMENTS]                      JupyterLab, on the notebooks
"""

# Only the standard library, and only syntax that an old Python can read far enough to be told so.
# ruff: noqa: RUF005, UP036
import hashlib
import json
import os
import signal
import subprocess
import sys

if sys.version_info < (3, 11):
    sys.exit("run.py: Python 3.11 or later is needed, and this is " + sys.version.split()[0])

from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "Scripts" / "python.exe" if os.name == "nt" else VENV / "bin" / "python"
# What has been installed. It is empty while pip works, so a set-up that was cut short shows.
STAMP = VENV / "installed.json"


def main(arguments):
    if not arguments:
        print(__doc__)
        return 0
    verb, rest = arguments[0], arguments[1:]
    if verb == "test":
        set_up("dev")
        os.chdir(ROOT)
        return hand_over(["pytest"] + side_by_side() + rest)
    if verb == "lab":
        set_up("notebook")
        os.chdir(ROOT)  # so that the notebooks' links to docs/ work
        first = "--LabApp.default_url=/lab/tree/notebooks/1-first-hand.ipynb"
        return hand_over(["jupyterlab", "--ip=127.0.0.1", "--allow-root", first] + rest)
    is_on_cluster = any(each.startswith("--scheduler") for each in rest)
    set_up("web" if verb == "serve" else "cluster" if is_on_cluster else "")
    return hand_over(["hazari_ai"] + arguments)


def side_by_side():
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Each worker may have to compile the kernels, so more than a few gain nothing.
    return ["-n", str(min(cores, 4))] if cores and cores > 1 else []


def set_up(extra):
    """Install the project with this extra, unless that is done already."""
    # The install points at this folder, so a clone that was moved needs it again.
    project = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    extras, was_cut_short = installed_extras(project)
    if extra in extras:
        return
    tell("Setting up " + str(VENV) + ". This takes a minute or two, once.")
    make_environment()
    STAMP.write_text("")
    target = ".[" + extra + "]" if extra else "."
    options = ["--disable-pip-version-check", "--quiet"] + ["--force-reinstall"] * was_cut_short
    step([PYTHON, "-m", "pip", "install", "--editable", target] + options, "pip failed; see above")
    # Pip does this for the libraries, but not for a project that is installed in place.
    import compileall

    compileall.compile_dir(ROOT / "hazari_ai", quiet=2)
    held = ["", "notebook", "cluster", "web"] if extra == "dev" else [""]
    STAMP.write_text(json.dumps({project: sorted(set(extras + held + [extra]))}))


def installed_extras(project):
    """The extras that are ready, where "" is the project alone, and whether pip was cut short."""
    if not (PYTHON.exists() and STAMP.exists()):
        return [], False
    try:
        return json.loads(STAMP.read_text()).get(project, []), False
    except ValueError:
        return [], True


def make_environment():
    """An environment that works is kept, with whatever else its owner has put in it."""
    if not PYTHON.exists():
        step([sys.executable, "-m", "venv", "--clear", "--without-pip", VENV], "cannot make .venv")
    if subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        step(
            [PYTHON, "-m", "ensurepip", "--upgrade"],
            "this Python cannot install pip; on Debian or Ubuntu, install python3-venv",
        )


def step(command, failure):
    # Standard input and output are the command's own: they may be a hands file and its answers.
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("run.py: " + failure)


def tell(message):
    sys.stderr.write(message + "\n")


def hand_over(module_and_arguments):
    """Run a module in the environment, with Ctrl-C and the exit status its own."""
    os.environ["PATH"] = str(PYTHON.parent) + os.pathsep + os.environ.get("PATH", os.defpath)
    # With -P, a random.py in the caller's folder cannot hide the standard library's.
    command = [str(PYTHON), "-P", "-m"] + module_and_arguments
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        tell("run.py: stopped; the set-up starts again next time")
        sys.exit(130)
    except OSError as error:
        sys.exit("run.py: " + str(error))
