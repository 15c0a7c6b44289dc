"""Each route gives its command's JSON, and refuses wrong input with its command's line."""

import json

import jsonschema
import pytest

import hazari_ai as hz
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
    assert list(server.get("/openapi.json").json["paths"]) == routes
