import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hazari_ai._base.errors import FileError
from hazari_ai._formats.records import DealInProgress, MatchRecord
from hazari_ai._game.match import Match
from tests.support.deals import played_out, random_deal
from tests.support.rules import random_rules

FIXTURE = Path(__file__).parents[1] / "fixtures" / "match_v1.json"


def changed(place, value):
    """The fixture with one value replaced."""
    data = inner = json.loads(FIXTURE.read_text(encoding="utf-8"))
    for key in place[:-1]:
        inner = inner[key]
    inner[place[-1]] = value
    return data


def places(data):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield (key,)
            yield from ((key, *rest) for rest in places(data[key]))


def test_version_1_opens():
    record = MatchRecord.load(FIXTURE)
    assert (record.players[0], record.person, record.seed) == ("রিনা", 0, 7)
    assert (record.replay().totals, record.replay().is_over) == ((190, 65, -30, 105), False)
    deal = record.in_progress.resume(record.resume().leader, record.rules)
    assert (deal.turn, [str(group) for group in deal.table]) == (0, ["8C 7C 6C"])
    assert record.levels == {"easy": "balanced", "medium": "percentile", "hard": "expert"}


def test_version_2_opens():
    path = FIXTURE.with_name("match_v2.json")
    record = MatchRecord.load(path)
    assert record.players == ("You", "easy", "medium", "hard") and record.in_progress
    assert record.levels == {"easy": "greedy", "medium": "casual", "hard": "equilibrium"}
    assert list(record.replay().totals) == json.loads(path.read_text())["deals"][0]["scores"]


@pytest.mark.parametrize("seed", range(15))
def test_a_match_comes_back_as_it_was_at_any_point(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "match.json"
    match = Match(random_rules(rng), rng.randrange(4))
    record = MatchRecord(match.rules, tuple("abcd"), seed or None, match.first_dealer)
    while not match.is_over and len(match.deals) < 3:
        deal = random_deal(rng, match.rules, match.leader)
        start = DealInProgress.of(deal)
        for _ in range(rng.randrange(12)):
            deal.lay(rng.choice(deal.legal()))
        arranging = replace(start, partitions=(None, *start.partitions[1:]))
        deal.declined.append(2)
        for stage in (arranging, DealInProgress.of(deal)):
            replace(record, in_progress=stage).save(path)
            assert MatchRecord.load(path) == replace(record, in_progress=stage)
        assert vars(stage.resume(match.leader, match.rules)) == vars(deal)
        match.add(played_out(deal, rng.choice))
        record = replace(record, deals=tuple(match.deals))
    record.save(path)
    assert MatchRecord.load(path).replay() == match.result()


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (["version"], 3, "newer.*upgrade"),
        (["format"], "other", "expected a match record"),
        (["players"], ["one"], "at players: .*length 4"),
        (["deals", 0, "leader"], "0", r"at deals\[0\].leader: expected int, got str"),
        (["person"], 4, "from 0 to 3"),
        (["first_dealer"], 1, "deal 1: 'leader' is 0"),
        (["rules", "ties"], "never", "later or earlier"),
        (["rules", "target"], 100, "already over"),
        (["deals", 0, "scores", 0], 195, "deal 1: 'scores'"),
        (["deals", 0, "declared"], [0], "All-Indi"),
        (["deals", 0, "laid"], [], "not over"),
        (["deals", 0, "laid", 1], "AS AH AD", "cannot be laid"),
        (["in_progress", "hands", 1], "AKQJT.A87.A53.82", "repeated"),
        (["in_progress", "partitions", 1], None, "not every partition"),
        (["in_progress", "partitions", 1], "♠AKQ|♠JT9|♠876|♠5432", "not made of its hand"),
        (["in_progress", "declined"], [1, 1], "two turns"),
    ],
)
def test_a_bad_record_is_named_and_left_alone(tmp_path, place, value, cause):
    (path := tmp_path / "bad.json").write_text(text := json.dumps(changed(place, value)))
    with pytest.raises(FileError, match=f"bad.json: .*{cause}"):
        MatchRecord.load(path)
    assert path.read_text() == text


@pytest.mark.parametrize("text", ["", '{"format": "haz', "[]", "[" * 99_999, "9" * 9_999], ids=len)
def test_other_text_is_no_record(tmp_path, text):
    (path := tmp_path / "bad.json").write_text(text)
    with pytest.raises(FileError, match="not a match record"):
        MatchRecord.load(path)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=9)


@pytest.mark.slow
@settings(max_examples=400, deadline=None, derandomize=True)
@given(
    st.sampled_from(list(places(changed(["seed"], 7)))),
    SCALARS | st.lists(SCALARS, max_size=5) | st.dictionaries(st.text(max_size=3), SCALARS),
)
def test_any_damage_gives_the_same_match_or_one_line(tmp_path_factory, place, value):
    path = tmp_path_factory.getbasetemp() / "fuzz.json"
    path.write_text(json.dumps(changed(place, value)))
    try:
        record = MatchRecord.load(path)
    except FileError as error:
        assert str(error).isprintable()
    else:
        assert record.replay().totals == (190, 65, -30, 105)
