"""How quick and how large is the engine as WebAssembly?

In Node, by the processor's clock. Node and Python take turns on the same hands, and each time is
the median of the rounds.
"""

import gzip
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pandas as pd

import hazari_ai as hz
from experiments.benchmarks.stopwatch import processor
from experiments.common import PRESETS, ROOT, Experiment, run

Row = tuple[str, float, str]


class Node:
    def __init__(self, folder: Path) -> None:
        script, entry = ROOT / "web/engine/benchmark.js", (folder / "engine/index.js").as_uri()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(["node", "--expose-gc", script, entry], text=True, **pipes)
        self.loading = json.loads(self.process.stdout.readline())["seconds"]

    def measure(self, name: str, bodies: list[dict], calls: int) -> dict[str, float]:
        request = {"name": name, "bodies": bodies, "calls": calls}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def stop(self) -> "Node":
        self.process.communicate()
        return self


def advice(experiment: Experiment, node: Node, rules: str) -> Iterator[Row]:
    hands = [hz.random_hand(seed=experiment.seed, number=n) for n in range(experiment.size(6, 1))]
    bodies, in_node, native = [{"hand": str(hand), "rules": rules} for hand in hands], [], []
    for _ in range(experiment.size(8, 2)):
        in_node.append(node.measure("best", bodies, len(bodies))["seconds"])
        start = time.process_time()
        for hand in hands:
            hz.best_partition(hand, rules=rules, threads=1)
        native.append((time.process_time() - start) / len(hands))
    # The first round only warms both up.
    yield f"`best`, {rules}", 1e3 * median(in_node[1:]), "ms"
    yield "the same in Python", 1e3 * median(native[1:]), "ms"


def bots(experiment: Experiment, node: Node) -> Iterator[Row]:
    hands = [hz.random_hand(seed=experiment.seed, number=4 * n) for n in range(100)]
    arranging = [{"hand": str(hand), "strategy": "hard"} for hand in hands]
    laying = []
    for hand in hands:
        others = [str(card) for card in hz.Rules().deck if card not in hand]
        partition = str(hz.arrange(hand, "hard"))
        laying.append(
            {"partition": partition, "laid": [others[:3], others[3:6]], "strategy": "hard"}
        )
    calls = experiment.size(10_000, 100)
    rounds = [
        [
            node.measure(name, bodies, calls)
            for name, bodies in (("arrange", arranging), ("lay", laying))
        ]
        for _ in range(6)
    ]
    for name, measured in zip(("arrange", "lay"), zip(*rounds[1:], strict=True), strict=True):
        yield f"`{name}`", 1e3 * median(each["seconds"] for each in measured), "ms"
    for name in ("resident", "heap"):
        yield f"{name} memory", rounds[0][-1][name], "MB"
        yield f"the same after {10 * calls:,} more calls", rounds[-1][-1][name], "MB"


def javascript_speed(experiment: Experiment) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = hz.export(scratch)
        package = b"".join(path.read_bytes() for path in (folder / "engine").iterdir())
        loading = median(Node(folder).stop().loading for _ in range(experiment.size(7, 1)))
        rows = [("the package, gzipped", len(gzip.compress(package)) / 1e6, "MB")]
        rows.append(("importing it and `load`", 1e3 * loading, "ms"))
        node = Node(folder)
        for rules in PRESETS:
            rows += advice(experiment, node, rules)
        rows += bots(experiment, node)
        node.stop()
    frame = pd.DataFrame(rows, columns=["measure", "value", "unit"])
    version = subprocess.check_output(["node", "--version"], text=True).strip()
    experiment.say(f"On {processor()}, with Node {version}.")
    experiment.table("speed", frame, frame.round(2))


if __name__ == "__main__":
    run(javascript_speed)
