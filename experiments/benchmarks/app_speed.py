"""How quick is the app on a slow phone?

Headless Chromium opens the exported file at a phone's size. Its own throttling does not slow a
worker, where the engine runs. So each figure is processor time from a trace of the page's process,
times four: all its threads share one core that is four times slower than this one. Each round
has a fresh browser profile and another hand. The table has the median and the worst of the rounds.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

import hazari_ai as hz
from experiments.benchmarks.stopwatch import processor
from experiments.common import PRESETS, Experiment, run

if TYPE_CHECKING:
    from playwright.sync_api import Browser

SLOWER = 4
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
# Runs some code, and waits until an element is there and has been painted.
_UNTIL = """async selector => {
    const $ = selector => document.querySelector(selector);
    CODE;
    await new Promise(found => {
        const look = () => $(selector) && found();
        new MutationObserver(look).observe(document, {childList: true, subtree: true});
        look();
    });
    await new Promise(painted => requestAnimationFrame(() => setTimeout(painted)));
}"""


def traced(browser: "Browser", work: Callable[[], object]) -> tuple[float, float]:
    """The page's processor time for some work, and its main thread's longest task, in seconds."""
    browser.start_tracing(categories=["toplevel"])
    work()
    events = json.loads(browser.stop_tracing())["traceEvents"]
    mains = {
        (each["pid"], each["tid"])
        for each in events
        if each["name"] == "thread_name" and each["args"]["name"] == "CrRendererMain"
    }
    tasks = pd.DataFrame(each for each in events if each["name"].endswith("RunTask"))
    tasks = tasks[tasks.pid.isin([pid for pid, _ in mains])]
    on_main = [place in mains for place in zip(tasks.pid, tasks.tid, strict=True)]
    return SLOWER * tasks.tdur.sum() / 1e6, SLOWER * tasks.tdur[on_main].max() / 1e6


def visit(browser: "Browser", file: Path, rules: str, hand: hz.Hand) -> Iterator[tuple]:
    with browser.new_context(**PHONE) as context:
        page = context.new_page()

        def step(code: str, selector: str) -> Callable[[], object]:
            return lambda: page.evaluate(_UNTIL.replace("CODE", code), selector)

        def opening() -> None:
            page.goto(file.as_uri())
            step("", ".preset")()

        choose = f"document.querySelectorAll('.preset')[{int(rules == 'free-order')}].click()"
        link = "".join(map(str, hand))
        steps = {
            "opening": opening,
            "the house rules": step(choose, ".house-rules"),
            "the deck": step("$('.pinned button').click()", ".deck"),
            f"advice, {rules}": step(f"location.hash = 'hand={link}'", ".reason h3"),
            "the score sheet": step("location.hash = 'view=score'", ".names"),
            "the levels": step("location.hash = 'view=play'", ".levels"),
            "a deal": step("$('.button.main').click()", ".about b"),
            f"a new drill, {rules}": step("location.hash = 'view=drills'", ".columns .about"),
        }
        for name, work in steps.items():
            yield name, *traced(browser, work)


def app_speed(experiment: Experiment) -> None:
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        return experiment.say("Nothing was measured, since there is no `chromium` on `PATH`.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = hz.export(folder, threads=1) / "index.html"
        browser = playwright.chromium.launch(executable_path=program)
        rows = [
            row
            for number in range(experiment.count(10, 1))
            for rules in experiment.size(PRESETS, PRESETS[1:])
            for row in visit(
                browser, file, rules, hz.random_hand(seed=experiment.seed, number=number)
            )
        ]
        experiment.say(
            f"`index.html` is {file.stat().st_size / 1e6:.2f} MB. "
            f"Chromium {browser.version} on {processor()}."
        )
    steps = pd.DataFrame(rows, columns=["step", "seconds", "task"]).groupby("step", sort=False)
    frame = steps.agg(
        seconds=("seconds", "median"),
        worst_seconds=("seconds", "max"),
        longest_task_seconds=("task", "median"),
        worst_longest_task_seconds=("task", "max"),
    ).reset_index()
    experiment.table("speed", frame, frame.round(3))


if __name__ == "__main__":
    run(app_speed)
