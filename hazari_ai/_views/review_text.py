"""A review as lines of plain text."""

from hazari_ai._advice.review_results import Decision, Review
from hazari_ai._views.review_reasons import choice_text
from hazari_ai._views.words import aligned, rules_text, with_error

_PLAYER_HEAD = ("player", "score", "= par", "+ skill", "+ luck", "(cards alone)")
_FAULT_HEAD = ("choices", "doubtful", "mistakes", "blunders")


def review_lines(review: Review) -> list[str]:
    lines = aligned([("Rules", rules_text(review.rules)), ("Judged", judged_text(review))])
    for number, deal in enumerate(review.deals, 1):
        scores = zip(review.names, deal.scores, strict=True)
        lines += ["", f"Deal {number}: " + ", ".join(f"{name}: {score}" for name, score in scores)]
        lines += _deal_lines([each for each in review.decisions if each.deal == number], review)
    head, *rows = player_rows(review)
    table = aligned([head, *rows], right=range(1, len(head)))
    return [*lines, "", "Luck and skill, in points:", *table, "", method_text(review)]


def judged_text(review: Review) -> str:
    against = f"against three {review.against} players"
    against += " (quick-trained)" * review.is_quick_trained
    return against + f", playing on as {review.play}" * (review.rules.order == "free")


def method_text(review: Review) -> str:
    return (
        f"Each loss is from {review.samples:,} fresh deals, seed {review.seed}; ± is a 95% "
        "interval. A loss within it is no mistake."
    )


def stage_text(decision: Decision) -> str:
    return "partition" if decision.trick is None else f"trick {decision.trick}"


def loss_text(decision: Decision) -> str:
    if decision.grade == "best":
        return ""
    return with_error(decision.loss, decision.loss_stderr, observations=decision.observations)


def player_rows(review: Review) -> list[tuple[str, ...]]:
    """A head, then a row a player."""
    return [_PLAYER_HEAD + _FAULT_HEAD] + [
        (
            each.player,
            str(each.score),
            f"{each.par:.1f}",
            with_error(each.skill, each.skill_stderr),
            with_error(each.luck, each.skill_stderr),
            with_error(each.card_luck, each.card_luck_stderr, digits=0),
            *map(str, (each.decisions, each.doubtful, each.mistakes, each.blunders)),
        )
        for each in review.players
    ]


def _deal_lines(decisions: list[Decision], review: Review) -> list[str]:
    rows = [
        (
            review.names[each.seat],
            stage_text(each),
            each.grade.upper() if each.is_fault else each.grade,
            loss_text(each),
            choice_text(each.chosen),
        )
        for each in decisions
    ]
    head, *table = aligned([("player", "choice", "grade", "loses", "cards"), *rows], right=[3])
    lines = [head]
    for line, decision in zip(table, decisions, strict=True):
        lines.append(line)
        if reason := decision.reason:
            lines += [f"      Better: {choice_text(decision.best)}", f"      {reason}"]
    return lines
