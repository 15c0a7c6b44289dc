"""Print a requirement for the lowest version of each library that pyproject.toml allows."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["web"] + extras["rl"]:
    print(requirement.replace(">=", "=="))
