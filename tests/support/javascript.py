"""Running the exported engine in Node."""

import json
import subprocess

from tests.support.lab import find_program

_ANSWER_EACH = """
import { readFileSync } from "node:fs";
const hazari = await (await import(process.argv[1])).load();
const answers = JSON.parse(readFileSync(0, "utf8")).map(([name, body]) => {
  try {
    return hazari[name](body);
  } catch (error) {
    return { error: error.constructor === Error ? error.message : null, stack: error.stack };
  }
});
console.log(JSON.stringify(answers));
"""


def run_program(name, *arguments, **options):
    command = [find_program(name), *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def ask_javascript(folder, requests):
    """The answer to each (function, body), or its `error`, which is None if it was no refusal."""
    script = ("--input-type=module", "--eval", _ANSWER_EACH, (folder / "engine/index.js").as_uri())
    return json.loads(run_program("node", *script, input=json.dumps(requests)))
