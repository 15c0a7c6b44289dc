import json
import math
import random
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import hazari_ai as hz
from hazari_ai._base.statistics import Estimate
from hazari_ai._formats.notation import parse_partition
from hazari_ai._game.deal import Deal
from hazari_ai._play import LiveMatch, new_record
from hazari_ai._review.judge import Judge
from hazari_ai._strategies.resolver import Resolver
from tests.support.deals import played_out, random_deal

FIXTURES = Path(__file__).parents[1] / "fixtures"
TYPED = FIXTURES / "deals_v1.txt"
QUICK = {"against": "greedy", "play": "thrifty", "samples": 256, "threads": 1}
FLAGS = ("--against", "greedy", "--play", "thrifty", "--samples", 64)
# Mita lays last, and wastes her aces on a trick that the queens would take.
WASTE = """
Rina: 9S 7H 2D | KS KH KD | 8S 6H 3D | JS JH 10D 4D
Amit: 9H 6C 2S | 7S 6S 5S | 9D 8C 3C | 10S 7D 4H 2C
Joy: 10H 6D 3S | JD 5H 2H | 10C 8H 4S | KC 7C 5C 4C
Mita: AS AH AD | QS QH QD | 8D 5D 3H | AC QC JC 9C
"""


def match_of(rules, strategy="greedy", seed=0):
    rules = hz.Rules.parse(rules)
    bots = dict.fromkeys(range(4), Resolver(rules).strategy(strategy))
    game = LiveMatch(new_record(rules, [strategy] * 4, seed), bots)
    while game.step():
        pass
    return game.record()


@pytest.fixture(scope="module")
def typed():
    return hz.review(TYPED, **QUICK)


def test_every_real_choice_is_judged_and_no_other(typed):
    made = [(each.deal, each.trick) for each in typed.decisions]
    first = [(1, None)] * 4 + [(1, 1)] * 4 + [(1, 2)] * 4 + [(1, 3)]
    assert made == first + [(2, None)] * 4 + [(2, 1)] + [(2, 2)] * 4 + [(2, 3)] * 4


def test_a_wasted_troy_is_found_and_explained():
    review = hz.review(WASTE, player="mita", **QUICK | {"samples": 2048})
    play = review.decisions[1]
    assert (play.trick, str(play.chosen), str(play.best)) == (1, "AS AH AD", "QS QH QD")
    assert play.is_fault and "saves the troy A♠ A♥ A♦" in play.reason


def test_a_needless_declaration_is_a_blunder(typed):
    declared = typed.decisions[3]
    assert declared.chosen.declares and declared.chosen.points == -30
    assert declared.grade == "blunder" and "declaring only -30" in declared.reason
    assert declared.loss == pytest.approx(declared.best.points + 30)


def judge_for(rules):
    resolver = Resolver(rules)
    return Judge.of(resolver, [resolver.strategy("greedy")] * 4, resolver.player("thrifty"), 2048)


def test_a_declaration_that_was_needed_is_missed_or_made():
    rules = hz.Rules.parse("traditional,all-indi", bust_penalty=1000)
    partition = parse_partition("QC 5S 2D | JC 6S 3H | TC 7D 4C | 8D 6H 5H 3C", rules)
    view = hz.View(rules, partition.hand)
    made, missed = (judge_for(rules).arranging(1, view, (partition, d), 0) for d in (True, False))
    assert (made.grade, made.loss) == ("best", 0)
    assert missed.grade == "blunder" and missed.best.declares
    assert missed.loss == pytest.approx(-30 - missed.chosen.points)


def test_a_loss_agrees_with_a_long_run_of_the_evaluator(typed):
    for decision in typed.decisions[1:3]:
        options = QUICK | {"samples": 8192, "seat": decision.view.place, "seed": 99}
        ours, best = (
            hz.score_partition(choice.what, **options).partitions[0]
            for choice in (decision.chosen, decision.best)
        )
        assert abs(decision.loss - (best.points - ours.points)) < 4 * decision.loss_stderr + 1


def test_a_verdict_has_no_hindsight():
    rules = hz.Rules()
    deal = random_deal(random.Random(0), rules)
    own, *others = deal.partitions
    reviews = [
        hz.review(played_out(Deal([own, *rest], 0, rules)), player=0, **QUICK)
        for rest in (others, others[::-1])
    ]
    assert reviews[0].deals != reviews[1].deals
    assert reviews[0].decisions[:2] == reviews[1].decisions[:2]  # the partition, and the first lead


@pytest.mark.parametrize("rules", ["traditional,partnership,target=300", "ten-card,target=100"])
def test_score_is_par_plus_skill_plus_luck(rules):
    record = match_of(rules, "random/random")
    review = hz.review(record, **QUICK)
    frame, totals = review.to_frame(), record.replay().totals
    for player in review.players:
        own = frame[frame.seat == player.seat]
        assert (player.score, player.par) == (totals[player.seat], sum(totals) / 4)
        assert player.skill == pytest.approx(-own.loss.sum()) and player.skill < 0
        assert player.par + player.skill + player.luck == pytest.approx(player.score)
        assert player.blunders == (own.grade == "blunder").sum()


@pytest.mark.slow
def test_noise_does_not_pass_for_lost_points():
    """With few samples the best found is often no better, and the losses must show it."""
    record = match_of("short", "monte-carlo@samples=512@against=greedy/thrifty")
    review = hz.review(record, **QUICK | {"samples": 4})
    for is_play in (False, True):
        judged = [each for each in review.decisions if (each.trick is not None) == is_play]
        assert min(each.loss for each in judged) < 0


@pytest.mark.parametrize(
    ("loss", "stderr", "grade"),
    [(30, 16, "good"), (1.9, 0, "good"), (-3, 1, "good"), (50, math.nan, "good"),
     (2, 1, "doubtful"), (8, 1, "mistake"), (20, 10, "blunder")],
)  # fmt: skip
def test_grades(typed, loss, stderr, grade):
    assert replace(typed.decisions[3], gap=Estimate.of(loss, stderr)).grade == grade


def test_points_given_up_for_the_match_are_no_mistake():
    rules, totals = hz.Rules.parse("traditional"), (960, 900, 900, 900)
    hand = hz.random_hand(number=6)
    best = hz.best_partition(hand, rules=rules, against="greedy", seat=1, totals=totals).best
    worst = hz.maximise(hand, lambda each: -each.percentiles.sum(axis=1), rules=rules)

    def grade(partition, before):
        view = hz.View(rules, hand, totals=before)
        return judge_for(rules).arranging(1, view, (partition, False), 0).grade

    assert (grade(best, totals), grade(worst, totals)) == ("match play", "blunder")
    assert grade(best, (0, 0, 0, 0)) == "doubtful"


def test_the_same_seed_gives_the_same_review_on_any_threads_and_for_any_player(typed):
    alone = hz.review(TYPED, player="Joy", **QUICK | {"threads": 2})
    assert alone.decisions == tuple(each for each in typed.decisions if each.seat == 2)
    assert alone.players == (typed.players[2],)


def test_names_stay_text_in_pictures(typed):
    review = replace(typed, names=("<script>", r"$\oops$", "c", "d"))
    assert "<script>" not in review._repr_html_() and "Blunder" in review._repr_html_()
    ax = Figure().add_subplot()
    assert review.plot(ax) is ax
    ax.figure.draw_without_rendering()
    widths = [bar.get_width() for bar in ax.patches]
    parts = ("skill", "equal_card_luck", "other_luck")
    assert widths == [getattr(player, part) for part in parts for player in review.players]


def test_the_command_reads_a_record_and_leaves_out_the_deal_in_progress(hazari):
    record = hz.MatchRecord.load(FIXTURES / "match_v1.json")
    ran = hazari("review", FIXTURES / "match_v1.json", *FLAGS[:4], "--samples", 1, "--json")
    assert ran.json["deals"] == len(record.deals) and "deal in progress is left out" in ran.err


def test_the_command_reads_typed_deals(hazari, monkeypatch):
    monkeypatch.setenv("HAZARI_RULES", "traditional")
    ran = hazari("review", "-", "--player", "Mita", *FLAGS, stdin="Club\n" + TYPED.read_text())
    assert ran.err == "Line 1 is taken for a title or header: 'Club'\n"
    assert "BLUNDER" in ran.out and "Better: " in ran.out and "free-order,all-indi" in ran.out


def test_a_review_says_whom_it_took_to_lead_and_what_it_passed_over(typed):
    assert typed.assumed_leaders == (1,) and str(typed).count("so Rina is taken to lead") == 1
    assert "so Rina is taken to lead" in typed._repr_html_()
    thrown_in = "Rina: KS KH JD JC 9S 9H 7D 7C 5S 5H 2D 2C 3S (redeal)\n"
    review = hz.review(thrown_in + WASTE, player="Joy", **QUICK)
    assert "Deal 1: thrown in" in str(review) and review.partial_deals == ()
    assert {each.deal for each in review.decisions} == {2}


def test_a_deal_typed_in_part_has_its_partitions_graded_and_no_score(typed):
    lines = TYPED.read_text().splitlines()
    part = "\n".join([lines[2], "Rina: ?", lines[6], "Joy: ?", lines[8]])
    review = hz.review([part, TYPED], **QUICK)
    assert review.partial_deals == (1,)
    assert review.decisions[:2] == (typed.decisions[1], typed.decisions[3])
    for player, alone in zip(review.players, typed.players, strict=True):
        lost = sum(each.loss for each in review.decisions[:2] if each.seat == player.seat)
        assert (player.score, player.par, player.partial_skill) == (alone.score, alone.par, -lost)
        assert player.par + player.skill + player.luck == pytest.approx(player.score)


def test_a_lone_partition_is_graded_over_all_four_places(hazari, tmp_path):
    line = TYPED.read_text().splitlines()[7]
    (decision,) = hz.review(line + "\n", **QUICK).decisions
    (tmp_path / "joy.txt").write_text(line)
    scored = hz.score_partition(decision.chosen.what, **QUICK | {"samples": 4096}).partitions[0]
    assert abs(decision.chosen.points - scored.points) < 4 * math.hypot(
        decision.chosen.worth.stderr, scored.stderr
    )
    shown = hazari("review", tmp_path / "joy.txt", tmp_path / "joy.txt", *FLAGS).out
    assert "Deal 2: typed in part, with the cards of Joy" in shown and "luck" not in shown


@pytest.mark.slow
def test_the_default_opponents_serve():
    deal = match_of("target=1", "equilibrium").deals[0]
    review = hz.review(deal, player=deal.leader, samples=64)
    assert (review.against, review.play) == ("mixed", "equilibrium")
    assert review.decisions[0].grade != "blunder" and review.decisions[1].trick == 1


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda text: text[:-40], (), "damaged"),
        (lambda text: text[5:], (), "damaged"),
        (lambda text: "", (), "no deals are in it"),
        (lambda text: text.replace('"version": 2', '"version": 9'), (), "newer than this"),
        (lambda text: json.dumps(json.loads(text) | {"deals": []}), (), "nothing to review"),
        (str, ("--rules", "double"), "leave the rules out"),
        (str, ("--player", "nobody"), "no player is named 'nobody'"),
        (str, ("--samples", 0), "samples must be"),
        (str, ("--against", "greedy,greedy,random"), "one strategy"),
    ],
)
def test_refusals_leave_the_file_as_it_was(hazari, tmp_path, change, flags, message):
    file = tmp_path / "m.json"
    match_of("target=100").save(file)
    file.write_text(before := change(file.read_text()))
    assert message in hazari("review", file, *flags).refusal
    assert file.read_text() == before
