"""Each route gives its command's JSON, and refuses wrong input with its command's line."""

import json
import re

import jsonschema
import pytest

import hazari_ai as hz
from hazari_ai._formats.requests import FIELDS
from hazari_ai._views.phrases import phrases
from hazari_ai._web.offer import Offer
from tests.support.examples import BASELINES, HAND, PARTITION, TEN_CARDS
from tests.support.server import Served

FEW = {"samples": 32, **BASELINES}
LAID = "9H 6C 2S | 10H 6D 3S | QC 5S 2D"


def command_for(route, body):
    """The same question as `hazari` takes it."""
    cards = body.get("hand") or body["partition"]
    flags = (f"--{name}={value}" for name, value in body.items() if value != cards)
    return route, cards, *flags, "--json"


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("best", {"hand": HAND, "samples": 32}),
        ("best", {"hand": HAND, "rules": "Traditional, short,ties=earlier", "top": 2, **FEW}),
        ("best", {"hand": TEN_CARDS, "rules": "ten-card", "totals": "940,610,880,450", **FEW}),
        ("best", {"hand": HAND, **FEW, "against": "mix@greedy=2@(peaks@noise=0.1)=1", "seed": 7}),
        ("best", {"hand": HAND, **FEW, "against": "friday.json,easy,greedy/random", "seat": 3}),
        ("score", {"partition": PARTITION, **FEW, "samples": 1}),
        ("arrange", {"hand": HAND}),
        ("arrange", {"hand": HAND, "totals": "940,610,880,450"}),
        ("arrange", {"hand": HAND, "strategy": "random", "rules": "traditional", "seed": 4}),
        ("arrange", {"hand": HAND, "strategy": "monte-carlo@samples=8@against=greedy", "seat": 2}),
        ("arrange", {"hand": HAND, "strategy": "profile@file=friday.json@player=rina"}),
        ("move", {"partition": PARTITION, "laid": LAID, "seed": 2, **FEW}),
    ],
    ids=str,
)
def test_a_route_equals_its_command(server, hazari, profile_file, monkeypatch, route, body):
    monkeypatch.chdir(profile_file.parent)
    reply = server.post(f"/v1/{route}", body)
    assert reply.text == hazari(*command_for(route, body)).out
    answer = server.get("/openapi.json").json["paths"][f"/v1/{route}"]["post"]["responses"]["200"]
    schema = answer["content"]["application/json"]["schema"]
    jsonschema.validate(reply.json, schema | {"additionalProperties": False})


def test_lists_objects_and_nulls_mean_what_text_means(server):
    as_text = {"partition": PARTITION, "laid": LAID, "rules": "ties=earlier", "totals": "9,8,7,6"}
    as_data = {
        "partition": [group.split() for group in PARTITION.split("|")],
        "laid": [[{"rank": 9, "suit": "hearts"}, "6C", "2S"], *LAID.split("|")[1:]],
        **{"rules": {"ties": "earlier"}, "totals": [9, 8, 7, 6], "seat": None, "seed": None},
    }
    expected = server.post("/v1/move", as_text | FEW).json
    assert server.post("/v1/move", as_data | FEW | {"against": ["greedy"] * 3}).json == expected


@pytest.mark.parametrize("player", ["thrifty", "rule-of-thumb", "equilibrium"])
def test_lay_repeats_what_the_bot_lays_in_a_whole_deal(server, player):
    hands = ["AKQJT.A87.A53.82", "942.KQ94.KJ9.KT9", "87653.62.Q76.AQ7", "-.JT53.T842.J6543"]
    deal = hz.play_deal([hz.arrange(hand, "greedy") for hand in hands], play=player, leader=1)
    laid = [group for trick in deal.tricks for group in trick.groups]
    for turn, group in enumerate(laid):
        (own,) = (each for each in deal.partitions if group in each.groups)
        position = {"partition": str(own), "laid": list(map(str, laid[:turn]))}
        answer = server.post("/v1/lay", position | {"strategy": f"greedy/{player}"}).json
        assert answer == {"group": list(map(str, group))}


def test_a_bot_that_uses_chance_repeats_from_its_seed(server):
    def laid(seed):
        body = {"partition": PARTITION, "strategy": "greedy/random", "seed": seed}
        return " ".join(server.post("/v1/lay", body).json["group"])

    first = [laid(seed) for seed in range(24)]
    assert first == [laid(seed) for seed in range(24)]
    assert set(first) == set(PARTITION.split(" | "))


def test_a_request_without_rules_gets_those_of_the_server():
    with Served(Offer(hz.Rules.parse("traditional"))) as served:
        usual = served.post("/v1/best", {"hand": HAND, **FEW}).json
        named = served.post("/v1/best", {"hand": HAND, "rules": "short", **FEW}).json
    assert (usual["rules"]["order"], named["rules"]["order"]) == ("descending", "free")


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("best", {"hand": "AS 1X"}),
        ("best", {"hand": HAND, "against": "gredy"}),
        ("best", {"hand": HAND, "against": "greedy,peaks"}),
        ("best", {"hand": HAND, "against": "greedy@nose=1"}),
        ("best", {"hand": HAND, "play": "thrify"}),
        ("best", {"hand": HAND, "seat": 5}),
        ("best", {"hand": HAND, "seed": -1}),
        ("best", {"hand": HAND, "totals": "1000,0,0,0"}),
        ("best", {"hand": HAND, "rules": "short,traditional"}),
        ("best", {"hand": HAND, "rules": "ties=never"}),
        ("score", {"partition": "AS AH AD 2C|8H 8C 5D|TS 7H 3D|KS QS JS", "rules": "traditional"}),
        ("arrange", {"hand": TEN_CARDS}),
        ("move", {"partition": PARTITION, "laid": "AS 2H 3H"}),
    ],
    ids=str,
)
def test_wrong_input_gets_the_commands_line(server, hazari, route, body):
    line = server.post(f"/v1/{route}", body).refusal()
    assert f"hazari: {line}\n" == hazari(*command_for(route, body)).refusal


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "must be a JSON object"),
        ("[1]", "must be a JSON object"),
        ('{"hand": ', "not valid JSON"),
        ({}, "needs a hand"),
        ({"hnad": HAND}, "did you mean 'hand'"),
        ({"hand": 5}, "hand cannot be 5; expected cards"),
        ({"hand": HAND, "seat": "1"}, "seat cannot be '1'; expected a whole number"),
        ({"hand": HAND, "samples": True}, "samples cannot be True"),
        ({"hand": HAND, "rules": "tradtional"}, "did you mean 'traditional'"),
        ('{"hand": "\\ud800"}', "\\ud800"),
        (json.dumps({"hand": HAND, "seed": float("nan")}), "seed cannot be nan"),
    ],
    ids=str,
)
def test_a_malformed_body_is_told_what_is_wrong(server, body, cause):
    assert cause in server.post("/v1/best", body).refusal()


def test_what_cannot_be_parsed_or_routed_is_refused_in_the_same_form(server):
    assert "not valid JSON" in server.post("/v1/best", "[" * 10_000).refusal(400)
    assert "not valid JSON" in server.post("/v1/best", b'{"hand": "\xff"}').refusal(400)
    assert "GET '/v1/best'" in server.get("/v1/best").refusal(405)
    assert "GET '/docs'" in server.get("/docs").refusal(404)


def test_the_schema_lists_the_routes(server):
    routes = [f"/v1/{name}" for name in ("best", "score", "arrange", "move", "lay")]
    routes += ["/v1/compare", "/v1/referee"]
    assert list(server.get("/openapi.json").json["paths"]) == routes


def test_compare_equals_its_command(server, hazari):
    groups = ["9S 8H 7D", "9H 8D 7C", "AS AH KD"]
    reply = server.post("/v1/compare", {"groups": groups, "rules": "ties=earlier"})
    assert reply.text == hazari("compare", *groups, "--rules=ties=earlier", "--json").out


@pytest.mark.parametrize("rules", ["free-order", "traditional,bust,troy-bonus"])
def test_the_referee_follows_a_deal_to_its_scores(server, rules):
    hands = ["AKQJT.A87.A53.82", "942.KQ94.KJ9.KT9", "87653.62.Q76.AQ7", "-.JT53.T842.J6543"]
    partitions = [hz.arrange(hand, "greedy", rules=rules) for hand in hands]
    deal = hz.play_deal(partitions, play="thrifty", leader=2)
    body = {"partitions": list(map(str, partitions)), "leader": 2, "rules": rules}
    laid = [list(map(str, group)) for group in deal.laid]
    for turn, group in enumerate(deal.laid):
        answer = server.post("/v1/referee", body | {"laid": laid[:turn]}).json
        assert group in partitions[answer["turn"]].groups and laid[turn] in answer["legal"]
        assert len(answer["tricks"]) == turn // 4 and min(answer["scores"]) >= 0
    end = server.post("/v1/referee", body | {"laid": laid}).json
    assert (end["turn"], end["legal"], end["scores"]) == (None, [], list(deal.scores))
    assert [(each["winner"], each["points"]) for each in end["tricks"]] == [
        (trick.winner, trick.points) for trick in deal.tricks
    ]
    assert min(deal.scores) < 0 or "bust" not in rules


def test_arrange_says_whether_it_declares(server):
    body = {"hand": "65.653.872.QJT43", "rules": "traditional,all-indi,bust_penalty=1000"}
    simulating = body | {"strategy": "monte-carlo@samples=64@against=greedy/thrifty"}
    answer = server.post("/v1/arrange", simulating).json
    assert answer["declares"] and set(answer["categories"]) == {"indi"}
    assert not server.post("/v1/arrange", body | {"strategy": "greedy"}).json["declares"]


def test_reasons_come_in_the_language_asked_for(server):
    compared = server.post("/v1/compare", {"groups": "AS KS QS|2S 2H 2D", "language": "bn"}).json
    assert compared["reason"] == "কালার রান-এর চেয়ে ট্রয় বড়"
    body = {"hand": HAND, **FEW}
    english, bengali = (server.post("/v1/best", body | {"language": n}).json for n in ("en", "bn"))
    assert not re.search("[a-z]", bengali["why"].pop("text")) and english["why"].pop("text")
    assert bengali == english
    assert "expected en or bn" in server.post("/v1/best", body | {"language": "fr"}).refusal()


DEAL = {"partitions": FIELDS["partitions"].example}
MINE = {"partition": "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C"}
ALL_LAID = (
    "AS AH AD|KH KD KC|7S 7D 7C|JH TH 5H|KS QS JS|QH JD TC|AC QD QC|6C 5C 4C|"
    "8H 8C 5D|9S 9H 9D|6S 6H 6D|TD 8D 4D|9C 4S 4H 2S|8S 5S 3S 2H|JC 3H 3C 2D|TS 7H 3D 2C"
)
REFUSED = {
    "unknown-card": ("best", {"hand": "AS 1X"}),
    "not-text": ("best", {"hand": [{"colour": 1}]}),
    "lost-suit": ("best", {"hand": "A? K?"}),
    "no-suits": ("best", {"hand": "AKQ"}),
    "bare-numbers": ("best", {"hand": "1 2 3 4 5"}),
    "too-long": ("best", {"hand": "AS " * 700}),
    "repeated": ("best", {"hand": "AS AS"}),
    "not-in-deck": ("compare", {"groups": "AS KS 2S|AH KH QH", "rules": "ten-card"}),
    "hand-size.ten-card": ("best", {"hand": TEN_CARDS}),
    "hand-size": ("best", {"hand": "AS"}),
    "group-size": ("compare", {"groups": "AS KS|AH KH"}),
    "empty-group": ("compare", {"groups": ["", ""]}),
    "no-groups": ("score", {"partition": HAND}),
    "shape.group": ("score", {"partition": "AS KS|AH KH QH"}),
    "shape": ("score", {"partition": "AS KS QS|AH KH QH"}),
    "big-weakest": (
        "score",
        {"partition": "AS AH AD 2C|8H 8C 5D|TS 7H 3D|KS QS JS", "rules": "traditional"},
    ),
    "compare.count": ("compare", {"groups": ["AS KS QS"]}),
    "compare.sizes": ("compare", {"groups": "AS KS QS|AH KH QH JH"}),
    "four-partitions": ("referee", {"partitions": [PARTITION]}),
    "dealt-twice": ("referee", {"partitions": [PARTITION] * 4}),
    "illegal": ("referee", DEAL | {"laid": "KH KD KC"}),
    "cannot-declare": ("referee", DEAL | {"declare": [0]}),
    "not-all-indi": ("lay", MINE | {"declared": [1], "rules": "all-indi"}),
    "none-yours": ("lay", MINE | {"laid": "KH KD KC|7S 7D 7C|JH TH 5H|9S 9H 9D"}),
    "all-laid": ("lay", MINE | {"laid": ALL_LAID}),
    "not-your-turn": ("lay", MINE | {"laid": "AS AH AD"}),
    "seen": ("lay", MINE | {"laid": "AS 2H 3H"}),
    "laid.yours": ("lay", MINE | {"laid": "KH KD KC", "seat": 1}),
    "laid.theirs": ("lay", MINE | {"laid": "AS AH AD", "seat": 2}),
    "laid.size": ("lay", MINE | {"laid": "KH KD KC|9C 4S 4H 2S"}),
    "laid.extra": (
        "lay",
        MINE | {"laid": "TS 7H 3D 2C|KH KD KC 4D|8S 5S 3S 2H|JC 3H 3C 2D|9C 4S 4H 2S"},
    ),
    "laid.early": ("lay", MINE | {"laid": "9C 4S 4H 2S", "rules": "traditional"}),
    "laid.no-indi": ("lay", MINE | {"laid": "KH KD KC", "declared": [1], "rules": "all-indi"}),
    "laid.order": (
        "lay",
        MINE
        | {"laid": "AS AH AD|QH JD TC|7S 7D 7C|JH TH 5H|KS QS JS|KH KD KC", "rules": "traditional"},
    ),
}


@pytest.mark.parametrize("key", [key for key in phrases("en") if key.startswith("refusal.")])
def test_each_refusal_about_cards_is_translated(server, key):
    """This also holds each English phrase to the message that the code raises."""
    route, body = REFUSED[key.removeprefix("refusal.")]
    for language in ("en", "bn"):
        line = server.post(f"/v1/{route}", body | {"language": language}).refusal()
        assert all(part in line for part in re.split(r"{\w+}", phrases(language)[key])), line
    assert not re.search(r"\b(cards?|or|troy|indi)\b(?<!ten-card)", line)
