"""Finding the trained model for some rules: shipped, cached, or quick-trained now."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from hazari_ai._engine.cache import cache_folder
from hazari_ai._engine.progress import Progress
from hazari_ai._game.errors import FileError, StrategyError
from hazari_ai._game.files import expanded
from hazari_ai._game.rules import FREE_ORDER, PRESETS, TRADITIONAL, Rules
from hazari_ai._strategies.model import Model
from hazari_ai._version import __version__

SHIPPED = Path(__file__).parents[1] / "models"
QUICK_STEPS = 200

_found: dict[Rules, Model] = {}


def model_for(rules: Rules, progress: Progress, threads: int | None) -> Model:
    rules = as_learnt(rules)
    if rules not in _found:
        _found[rules] = _shipped(rules) or _quick_trained(rules, progress, threads)
    return _found[rules]


def model_from_file(path: str, rules: Rules) -> Model:
    return check_fits(Model.load(expanded(path)), path, rules)


def check_fits(model: Model, name: str, rules: Rules) -> Model:
    if as_learnt(model.rules) != as_learnt(rules):
        raise StrategyError(f"{name} was trained for other rules: {model.rules.name}")
    return model


def as_learnt(rules: Rules) -> Rules:
    """The rules without the settings that a learnt strategy cannot feel. It never declares."""
    usual = FREE_ORDER if rules.order == "free" else TRADITIONAL
    unfelt = ["target", "tie_break", "dealer_moves", "all_indi"]
    unfelt += ["big_pair"] * (rules.big_group != "extended")
    return replace(rules, **{name: getattr(usual, name) for name in unfelt})


def _shipped(rules: Rules) -> Model | None:
    for name, preset in PRESETS.items():
        if preset == rules:
            return Model.load(SHIPPED / f"{name}.npz")
    return None


def _quick_trained(rules: Rules, progress: Progress, threads: int | None) -> Model:
    recipe = json.dumps([rules.to_dict(), QUICK_STEPS, __version__])
    folder = cache_folder("models")
    path = folder and folder / f"{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.npz"
    try:
        if path is not None:
            return Model.load(path)
    except FileError:
        pass  # not there yet, or damaged: either way it is made again

    from hazari_ai._engine.workers import on_threads
    from hazari_ai._learning.training import train_quickly

    progress.note(
        f"equilibrium does not know these rules yet, so it is quick-trained once, for "
        f"{QUICK_STEPS} steps (about a minute). `hazari train` learns them better."
    )
    with on_threads(threads) as workers:
        model = train_quickly(rules, QUICK_STEPS, workers, progress)
    if path is not None:
        model.save(path)
    return model
