"""Training, best replies and profiles, as text and as HTML."""

import shlex
from pathlib import PurePath

from hazari_ai._base.checks import printable
from hazari_ai._base.statistics import Estimate
from hazari_ai._formats.profiles import Habits, Likeness, Predicted
from hazari_ai._game.rules import Rules
from hazari_ai._learning.results import Exploit, Profile, Training, Worth
from hazari_ai._views import html, html_of, lines_of
from hazari_ai._views.html import Html
from hazari_ai._views.wording import (
    Grid,
    Report,
    counted,
    report_lines,
    rules_text,
    with_error,
)

# Each habit in words, and whether it is counted by the deal or by the turn.
HABITS = {
    "junk_in_big": ("leaves an indi as the big group", "deal"),
    "junk_in_small": ("leaves an indi as its last small group", "deal"),
    "strongest_small": ("makes the strongest small group it can", "deal"),
    "troys_whole": ("keeps its troys whole", "deal"),
    "leads_big": ("leads the big group before a small one", "time"),
    "leads_strongest": ("leads its strongest small group", "time"),
    "leads_weakest": ("leads its weakest small group", "time"),
    "takes": ("beats the trick when it can", "time"),
    "takes_cheaply": ("beats the trick as cheaply as it can", "time"),
    "throws_weakest": ("throws its weakest when beaten", "time"),
}
COUNTS_NOTE = "A habit is counted only where there was a choice."
GUESSES_NOTE = (
    "Guesses are of deals that the fit had not seen; a partition's is right if all its categories "
    "are.\nmixed is the guess for an unknown table. Brackets hold 95% intervals."
)
_MAX_NAME = 60
_FEWEST_FOR_ALWAYS = 3  # chances, before a habit is said to be shown always or never
_DOUBTS = ((0.95, ""), (0.6, "probably "), (0, "perhaps "))  # each with its least chance

_SURROGATE = "The reply was prepared against a quick surrogate, and measured against the strategy."


@lines_of.register
def profile_lines(profile: Profile) -> list[str]:
    lines = [f"Rules: {rules_text(profile.rules)}"]
    for name, habits in profile.subjects:
        sentences = [*habit_sentences(habits), *style_sentences(profile, name, habits)]
        lines += ["", subject_text(profile, name, habits) + ":"]
        lines += [f"  {each}" for each in (*sentences, *guess_sentences(habits))]
    return [*lines, "", *notes(profile)]


@lines_of.register
def worth_lines(worth: Worth) -> list[str]:
    gain = with_error(worth.total)
    default = "mixed" + (" (quick-trained)" if worth.quick_trained else "")
    return [
        f"Knowing this is worth {gain} points a deal, if the profile is right.",
        f"That is what advice for it gains, at such a table, over advice for {default}.",
        f"From {worth.hands} fresh hands, scored on deals that chose neither partition, "
        f"seed {worth.seed}; ± is a 95% interval.",
    ]


def saved_text(profile: Profile, path: str) -> str:
    strategy = path if path.lower().endswith(".json") else f"profile@file={path}"
    rules = "" if profile.rules == Rules() else ", under the same rules"
    return f"Saved. For advice{rules}: hazari best HAND --against {shlex.quote(strategy)}"


def notes(profile: Profile) -> list[str]:
    was_checked = any(habits.predicted_partitions for _, habits in profile.subjects)
    return [COUNTS_NOTE, *(GUESSES_NOTE.splitlines() if was_checked else [])]


def name_text(name: str) -> str:
    """A name from a file, as one short line."""
    return printable(name[:_MAX_NAME]) + ("..." if len(name) > _MAX_NAME else "")


def subject_text(profile: Profile, name: str | None, habits: Habits) -> str:
    """Who is described, and from how much."""
    seen = counted(habits.partitions, "partition")
    seen += f" and {counted(habits.moves, 'move')}" if habits.moves else ""
    if name is not None:
        apart = "" if habits.in_table else " (not counted in the table)"
        return f"{name_text(name)}{apart}, from {seen}"
    if profile.fitted_to is None:
        return f"The table, from {seen}"
    return f"A surrogate for {name_text(profile.fitted_to)}, from {seen}"


def habit_sentences(habits: Habits) -> list[str]:
    return [
        _habit_text(words, unit, *habits.counts[habit])
        for habit, (words, unit) in HABITS.items()
        if habit in habits.counts
    ]


def style_sentences(profile: Profile, name: str | None, habits: Habits) -> list[str]:
    """Whom it is like, and how often it errs."""
    sentences = [_like_text("arranges", habits.arranges_like, "partition")]
    if habits.moves:
        sentences.append(_like_text("lays", habits.lays_like, "move"))
    if name is None and not profile.shares_one_style:
        sentences.append("its players differ, so their own profiles say more than this one")
    return sentences


def guess_sentences(habits: Habits) -> list[str]:
    if habits.predicted_partitions is None:
        return ["too few deals to check the profile on any that it has not seen"]
    predicted = (("partition", habits.predicted_partitions), ("move", habits.predicted_moves))
    return [_guess_text(noun, each) for noun, each in predicted if each]


def _habit_text(words: str, unit: str, seen: int, chances: int) -> str:
    lead_in = "in " if unit == "deal" else ""
    is_clear = chances >= _FEWEST_FOR_ALWAYS
    if seen == 0 and is_clear:
        return f"never {words} (0 of {chances:,})"
    if seen == chances and is_clear:
        return f"always {words} ({seen:,} of {chances:,})"
    if chances <= 10:
        return f"{words} {lead_in}{counted(seen, unit)} of {chances}"
    tenths, exactly = round(10 * seen / chances), f"({seen:,} of {chances:,})"
    if tenths in (0, 10):
        return f"{'nearly always' if tenths else 'hardly ever'} {words} {exactly}"
    return f"{words} {lead_in}{counted(tenths, unit)} of 10 {exactly}"


def _like_text(verb: str, likeness: Likeness, noun: str) -> str:
    like = "none of our styles" if likeness.name is None else name_text(likeness.name)
    doubt = next(word for least, word in _DOUBTS if likeness.chance >= least)
    if likeness.noise >= 0.025:
        errors = f", and errs in about 1 {noun} of {round(1 / likeness.noise)}"
    else:  # the chance in a fitted style covers its errors, so they cannot be told apart
        errors = ", with no sign of errors" if likeness.name not in (None, "random") else ""
    return f"{doubt}{verb} like {like}{errors}"


def _guess_text(noun: str, predicted: Predicted) -> str:
    own, pool = _share_text(predicted.profile), _share_text(predicted.mixed)
    return f"the profile guesses {own} of {counted(predicted.choices, noun)}; mixed, {pool}"


def _share_text(share: Estimate) -> str:
    return f"{share.value:.0%} ({100 * share.low:.0f} to {100 * share.high:.0f})"


@html_of.register
def profile_html(profile: Profile) -> Html:
    subjects = profile.subjects
    head = ["", *("table" if name is None else name_text(name) for name, _ in subjects)]
    rows = [
        [text, *(_count(habits, habit) for _, habits in subjects)]
        for habit, (text, _) in HABITS.items()
        if any(habit in habits.counts for _, habits in subjects)
    ]
    return html.panel(
        html.heading("Profile", f"under {profile.rules.name}"),
        html.chart(profile.plot, "How often each habit was seen", (7.5, 1.6 + 0.36 * len(rows))),
        html.table(rows, head, right=range(1, len(head))),
        *(_subject(profile, name, habits) for name, habits in subjects),
        html.note(" ".join([*notes(profile), "For what knowing this is worth, print its .worth."])),
    )


def _count(habits: Habits, habit: str) -> str:
    return "{:,} of {:,}".format(*habits.counts[habit]) if habit in habits.counts else ""


def _subject(profile: Profile, name: str | None, habits: Habits) -> Html:
    sentences = [
        *style_sentences(profile, name, habits),
        *guess_sentences(habits),
    ]
    listed = html.tag("ul", *(html.tag("li", each) for each in sentences), style="margin:0 0 8px")
    return html.tag("div", html.heading(subject_text(profile, name, habits)), listed)


def training_lines(training: Training, folder: str) -> list[str]:
    model = PurePath(folder, "model.npz").as_posix()
    return [*report_lines(_training_report(training)), f"Play it as equilibrium@model={model}"]


@html_of.register
def training_html(training: Training) -> Html:
    curve = html.chart(training.plot, "The learning curve")
    return html.panel(html.report(_training_report(training)), curve)


def _training_report(training: Training) -> Report:
    rows = [(f"{point.step:,}", *map(with_error, point.gains)) for point in training.curve]
    report: Report = [
        f"Trained for {training.rules.name}: {training.steps:,} steps, seed {training.seed}.",
        "Points a deal gained alone against three, on fresh deals; ± is a 95% interval:",
        Grid(rows, [0, 1, 2], ("step", "against percentile", "against its last self")),
    ]
    if training.gain:
        report.append(
            f"Against three {training.against} it gains {with_error(training.gain, 2)} points a "
            f"deal over a fourth, on {training.deals:,} fresh deals."
        )
    return report


@lines_of.register
def exploit_lines(result: Exploit) -> list[str]:
    return report_lines(_exploit_report(result))


@html_of.register
def exploit_html(result: Exploit) -> Html:
    gains = html.chart(result.plot, "The reply's gain as it gets more samples")
    return html.panel(html.report(_exploit_report(result)), gains)


def _exploit_report(result: Exploit) -> Report:
    total = with_error(result.total, 2)
    name = result.strategy + (" (quick-trained)" if result.quick_trained else "")
    parts = {"from arranging": result.arranging, "from playing": result.playing}
    if result.rules.order == "free":
        parts["  of which the search adds"] = result.searching
    by_samples = [(f"{count:,} samples", with_error(gain, 2)) for count, gain in result.by_samples]
    return [
        f"Rules: {rules_text(result.rules)}",
        f"The best reply found to three {name} players gains {total} points a deal:",
        Grid([(part, with_error(gain, 2)) for part, gain in parts.items()], right=[1]),
        "",
        "Without the search, as the reply gets more samples:",
        Grid(by_samples, right=[0, 1]),
        f"The last rise is {with_error(result.last_rise, 2)}: {_verdict(result)}.",
        "",
        "This is a lower bound on how exploitable the strategy is: a better reply may exist.",
        *([_SURROGATE] if result.used_stand_in else []),
        f"From {result.hands:,} hands and {result.deals:,} deals, all fresh, seed {result.seed}; "
        "± is a 95% interval.",
    ]


def _verdict(result: Exploit) -> str:
    if len(result.by_samples) < 2:
        return "more samples are needed to say whether it has levelled off"
    return (
        "it has levelled off" if result.has_levelled_off else "more samples might still find more"
    )
