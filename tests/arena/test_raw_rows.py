"""Raw rows with their cards, and deals of a user's own."""

import random

import numpy as np
import pandas as pd
import pytest

import hazari_ai as hz
from hazari_ai._formats.notation import parse_cards
from hazari_ai._game.deal import Deal, seats_from
from tests.support.arena import quick_first
from tests.support.rules import random_rules

GROUPS = ["first", "second", "third", "big"]
TABLE = ["greedy", "random/random", "peaks", "balanced/random"]


def replayed(rows, rules):
    """One deal under the plain rules, from nothing but its four rows."""
    names = [*GROUPS[: rules.small_groups], "big"]
    texts = [dict(zip(names, each.split(" | "), strict=True)) for each in rows.partition]
    groups = [{name: hz.Group(parse_cards(text)) for name, text in t.items()} for t in texts]
    partitions = [hz.Partition(tuple(each.values()), rules) for each in groups]
    deal = Deal(partitions, int(np.argmin(rows.place)), rules)
    for seat in seats_from(deal.leader):
        if rules.all_indi and rows.score.iloc[seat] == -30:
            deal.declare(seat)
    orders = [iter(each.split()) for each in rows.laid]
    for _ in range(4 * len(names)):
        deal.lay(groups[deal.turn][next(orders[deal.turn])])
    return deal.result(), groups


@pytest.mark.parametrize("seed", quick_first(2, range(6)))
def test_raw_rows_replay_to_their_scores_under_the_plain_rules(seed):
    rules = hz.Rules.parse(random_rules(random.Random(seed)), target=200, bust_penalty=seed * 7)
    result = hz.match(TABLE, rules=rules, matches=8, seed=seed, raw=True)
    frame = result.to_frame("deals")
    assert len(frame) == 4 * result.deals
    for _, rows in frame.groupby("deal"):
        deal, groups = replayed(rows, rules)
        assert deal.scores == tuple(rows.score)
        for seat, row in enumerate(rows.to_dict("records")):
            partition = deal.partitions[seat]
            assert (row["hand"], row["partition"]) == (str(partition.hand), str(partition))
            assert [row[f"{name}_category"] for name in groups[seat]] == list(partition.categories)
            taken = {each.laid_by(seat): each.points for each in deal.tricks if each.winner == seat}
            for name, group in groups[seat].items():
                assert (row[f"{name}_won"] > 0) == (group in taken)
                assert row[f"{name}_won"] >= taken.get(group, 0)
            won = sum(row[f"{name}_won"] for name in GROUPS)
            assert (won or -rules.bust_penalty) == row["score"]


class Declarer:
    def arrange(self, view, rng):
        for _ in range(200):
            cards = list(rng.permutation(view.hand))
            groups = [cards[:3], cards[3:6], cards[6:9], cards[9:]]
            partition = hz.Partition(tuple(map(hz.Group, groups)), view.rules)
            if set(partition.categories) == {"indi"}:
                break
        return partition

    def declares(self, view):
        return True


def test_after_all_indi_no_group_wins_anything():
    result = hz.match([Declarer] * 4, rules="all-indi", deals=8, threads=1, raw=True)
    declared = result.to_frame("deals").query("score == -30")
    assert declared.tricks.any() and not declared.filter(like="_won").any(axis=None)


def test_the_frame_is_the_file_with_its_names_as_given(tmp_path, no_plots):
    table = {"=1": "greedy", "007": "peaks", "NA": "random", "d": "peaks"}
    in_memory, stored = (
        hz.match(table, deals=40, raw=True, out=out).to_frame("deals") for out in (None, tmp_path)
    )
    pd.testing.assert_frame_equal(in_memory, stored)
    assert set(stored.strategy) == set(table)
    assert list(pd.read_csv(tmp_path / "deals.csv").partition) == list(stored.partition)


def test_raw_rows_must_be_asked_for_and_must_fit_in_memory():
    with pytest.raises(hz.OptionError, match="raw=True"):
        hz.match(TABLE, deals=4).to_frame("deals")
    with pytest.raises(hz.OptionError, match="out="):
        hz.match(TABLE, matches=1_000_000, raw=True)


@pytest.fixture(scope="module")
def hands():
    """Twenty deals, hand after hand."""
    rng, deck = random.Random(1), list(map(str, hz.Rules().deck))
    decks = [rng.sample(deck, 52) for _ in range(20)]
    return [
        " ".join(sorted(d[at : at + 13], key=deck.index)) for d in decks for at in (0, 13, 26, 39)
    ]


def test_own_deals_are_played_in_every_rotation_and_the_first_hand_leads(hands):
    rows = hz.match(TABLE, deals_from=hands, raw=True).to_frame("deals")
    assert list(rows.hand) == [hands[4 * (at // 16) + at % 4] for at in range(16 * 20)]
    assert (rows.place == rows.seat + 1).all()
    assert set(rows.groupby("hand").strategy.nunique()) == {4}


class Bulk:
    def play_many(self, views, rng):
        return (views.legal * (1 + rng.random(views.legal.shape))).argmax(axis=1)


@pytest.mark.parametrize("first", ["random/random", ("greedy", Bulk)])
def test_own_deals_give_one_result_in_any_form_and_on_any_threads(
    hands, first, tmp_path, monkeypatch
):
    (tmp_path / "deals.txt").write_text("\n".join(["My benchmark", *hands]))
    by_deal = [hands[at : at + 4] for at in range(0, len(hands), 4)]
    whole = hz.tournament([first, "peaks"], deals_from=hands, threads=1).to_dict()
    monkeypatch.setattr("hazari_ai._arena.running._blocks_per_chunk", lambda *_: 3)
    for given, threads in ((by_deal, 2), (tmp_path / "deals.txt", 3), (pd.Series(hands), 1)):
        assert hz.tournament([first, "peaks"], deals_from=given, threads=threads).to_dict() == whole
    assert whole["blocks"] == 20


def test_the_command_takes_own_deals_and_its_folder_knows_them(hands, hazari, tmp_path, no_plots):
    file, command = tmp_path / "deals.txt", ["match", *TABLE, "--out", tmp_path / "run", "--json"]
    file.write_text("\n".join(hands))
    assert (
        hazari(*command, "--deals-from", file).json == hz.match(TABLE, deals_from=hands).to_dict()
    )
    assert "deals_from" in hazari(*command, "--deals", 80).refusal
    assert "from 0 to 79" in hazari(*command, "--deals-from", file, "--replay", 80).refusal
    file.write_text("\n".join(hands[::-1]))
    assert "deals_from" in hazari(*command, "--deals-from", file).refusal


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda hands: [*hands[:6], hands[4], *hands[7:]], "lines 6 and 8 both hold"),
        (lambda hands: hands[:7], "has 7 hands"),
        (lambda hands: [hands[0], hands[1][3:], *hands[2:]], "line 3: the hand has 12"),
    ],
)
def test_a_faulty_deal_names_its_lines(hands, tmp_path, change, message):
    (tmp_path / "deals.txt").write_text("\n".join(["# a comment", *change(hands)]))
    with pytest.raises(hz.CardError, match=message):
        hz.match(TABLE, deals_from=tmp_path / "deals.txt")
