"""What one deal can come to under some rules. No interval passes these."""

from functools import lru_cache

from hazari_ai._base.statistics import Limits
from hazari_ai._game.deal import ALL_INDI_SCORE
from hazari_ai._game.rules import Rules


def trick_limits(rules: Rules) -> Limits:
    return Limits(0, rules.small_groups + 1)


@lru_cache(maxsize=64)
def score_limits(rules: Rules, players: int = 1) -> Limits:
    """Of some players' scores together. At best they take every trick with the top bonus."""
    bonus = max(rules.bonus_ace_troy, rules.bonus_face_troy, rules.bonus_top_colour_run)
    lowest = min(-rules.bust_penalty, ALL_INDI_SCORE if rules.all_indi else 0)
    points = sum(card.points for card in rules.deck)
    return Limits(players * lowest, points + trick_limits(rules).high * bonus)


def gain_limits(rules: Rules) -> Limits:
    """Of what one choice gains over another, for the chooser's side."""
    return score_limits(rules, len(rules.side_of(0))).of_difference
