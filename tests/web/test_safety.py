"""The server refuses strangers, names no file, and keeps to its limits."""

import shutil
import socket
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Semaphore
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import hazari_ai as hz
from hazari_ai._base.running import current_progress
from hazari_ai._web import guard
from hazari_ai._web.server import access_for, links, listen
from tests.support.examples import BASELINES, HAND, PARTITION
from tests.support.server import LOOPBACK, PATIENCE, Served, reply_on

GREEDY = {"hand": HAND, "strategy": "greedy"}
UNUSUAL = {"hand": HAND, "rules": "traditional,bonus_face_troy=700"}


def test_other_hosts_names_are_refused(server):
    for name in ("localhost", "LOCALHOST:80", f"127.0.0.1:{server.port}", "[::1]:8000"):
        assert server.get("/", {"Host": name}).status == 200
    for name in ("other.example", "localhost.example", "127.0.0.1.example", "192.0.2.7", "[", ""):
        assert "this server is not" in server.get("/", {"Host": name}).refusal(403)


def test_other_sites_may_link_to_the_page_and_do_nothing_else(server):
    own = {"Origin": server.address, "Sec-Fetch-Site": "same-origin"}
    assert "Access-Control-Allow-Origin" not in server.post("/v1/arrange", GREEDY, own).headers
    assert server.post("/v1/arrange", GREEDY, own).status == 200
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{server.port + 1}"):
        assert "other sites" in server.post("/v1/arrange", GREEDY, {"Origin": origin}).refusal(403)
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert server.get("/", foreign | {"Sec-Fetch-Dest": "document"}).status == 200
    assert server.get("/", foreign | {"Sec-Fetch-Dest": "script"}).refusal(403)
    assert server.post("/v1/arrange", GREEDY, {"Content-Type": "text/plain"}).refusal(415)


def test_an_allowed_origin_may_call_and_read_refusals():
    app = {"Origin": "https://app.example", "Sec-Fetch-Site": "cross-site"}
    with Served(
        token=True, origins=["HTTPS://app.example:443/", "capacitor://localhost"]
    ) as served:
        asking = {"Access-Control-Request-Method": "POST"}
        asking["Access-Control-Request-Headers"] = "authorization,content-type"
        leave = reply_on(served.begin("OPTIONS", "/v1/arrange", None, app | asking))
        bearer = {"Authorization": f"Bearer {served.access.token}"}
        replies = [leave, *(served.post("/v1/arrange", GREEDY, app | h) for h in (bearer, {}))]
        assert [each.status for each in replies] == [200, 200, 401]
        assert {each.headers["Access-Control-Allow-Origin"] for each in replies} == {app["Origin"]}
        other = served.post("/v1/arrange", GREEDY, bearer | {"Origin": "https://other.example"})
        assert other.refusal(403) and "Access-Control-Allow-Origin" not in other.headers
        assert served.post("/v1/arrange", GREEDY, bearer | {"Host": "app.example"}).json
    for wrong in ("*", "null", "localhost:5173", "https://app.example/game"):
        with pytest.raises(hz.OptionError, match="needs a scheme and a host"):
            access_for(LOOPBACK, False, [wrong])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "localhost", "Origin": "https://localhost"},
        {"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"},
        {"Host": "10.0.2.2:8000"},
    ],
    ids=["a proxy that keeps the host", "a proxy that rewrites it", "an Android emulator"],
)
def test_our_own_callers_are_known_through_a_relay(server, headers):
    assert server.post("/v1/arrange", GREEDY, headers).json


def test_the_environment_fixes_the_token(monkeypatch):
    monkeypatch.setenv("HAZARI_TOKEN", "a+b&c")
    assert {access_for(host, False).token for host in (LOOPBACK, "0.0.0.0")} == {"a+b&c"}
    assert links(LOOPBACK, 80, "a+b&c") == ["http://127.0.0.1:80/?token=a%2Bb%26c"]
    monkeypatch.setenv("HAZARI_TOKEN", "two words")
    with pytest.raises(hz.OptionError, match="no spaces"):
        access_for(LOOPBACK, False)


def test_with_a_token_all_but_the_app_needs_it():
    with Served(token=True) as served:
        token = served.access.token
        for path in ("", f"?token={token[:-1]}", "?token=%E0%A6%95"):
            assert token not in served.get(f"/openapi.json{path}").refusal(401)
        assert served.post("/v1/arrange", GREEDY, {"Authorization": "Bearer no"}).refusal(401)
        assert served.get("/").status == served.get("/service-worker.js").status == 200
        assert served.post("/v1/arrange", GREEDY, {"Authorization": f"Bearer {token}"}).json


def test_any_host_but_loopback_gets_a_new_token_and_answers_to_addresses():
    """Nothing listens here: these are the decisions alone."""
    assert [access_for(host, False).token for host in ("127.0.0.1", "localhost", "::1")] == [
        None
    ] * 3
    tokens = {access_for(host, False).token for host in ("0.0.0.0", "::", "192.0.2.7", "desk")}
    assert len(tokens) == 4 and min(map(len, tokens)) >= 22
    everywhere = access_for("0.0.0.0", False)
    assert everywhere.knows("192.0.2.7") and not everywhere.knows("other.example")


def test_a_server_on_every_address_prints_one_that_a_phone_can_reach(monkeypatch):
    def card(*addresses):
        families = {True: socket.AF_INET6, False: socket.AF_INET}
        return [SimpleNamespace(family=families[":" in each], address=each) for each in addresses]

    cards = {"lo": card("127.0.0.1", "::1"), "wifi": card("fe80::1%wifi", "192.0.2.7")}
    cards = {"unplugged": card("192.0.2.9")} | cards
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in cards}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: cards)
    monkeypatch.setattr("psutil.net_if_stats", lambda: states)
    assert links("0.0.0.0", 80, "t") == [
        f"http://{each}:80/?token=t" for each in ("192.0.2.7", "127.0.0.1")
    ]
    assert links("::1", 80, None) == ["http://[::1]:80/"]


@pytest.fixture
def own_files(tmp_path, monkeypatch, profile_file):
    """In the server's folder: files that the command line would use, some with no ending."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "mine.py").write_text("open(__file__ + '.ran', 'w').close()\n")
    for name in ("table", "table.json"):
        (tmp_path / name).write_bytes(profile_file.read_bytes())
    for name in ("house", "house.toml", "ties=earlier"):
        (tmp_path / name).write_text("target = 77\n")
    shutil.copy(Path(hz.__file__).with_name("models") / "free-order.npz", tmp_path / "net")
    yield tmp_path
    assert not list(tmp_path.glob("*.ran"))


@pytest.mark.parametrize(
    "strategy",
    [
        *("mine.py:A", "mine:A", "greedy/mine:A", "table.json", "./friday.json"),
        *("profile@file=table", "PROFILE@(file)=table", "equilibrium@model=net"),
        *("greedy/equilibrium@(model)=net", "mix@(equilibrium@model=net)=1"),
        *("mix@(mix@(mine:A)=1)=1", "mix@(profile@file=table)=1", "expert@against=mine:A"),
        *("monte-carlo@against=(equilibrium@model=net)", "greedy/expert@against=table.json"),
    ],
)
def test_a_strategy_cannot_name_a_file_or_a_module(server, own_files, strategy):
    position = {"partition": PARTITION}
    for route, body in (
        ("arrange", {"hand": HAND, "strategy": strategy}),
        ("lay", position | {"strategy": strategy}),
        ("best", {"hand": HAND, "against": f"greedy,{strategy},greedy"}),
        ("move", position | {"against": [strategy]}),
    ):
        assert "does not offer" in server.post(f"/v1/{route}", body).refusal()


def test_nor_can_a_player_or_the_rules(server, own_files):
    assert hz.Rules.parse("house").target == 77 and hz.arrange(HAND, "equilibrium@model=net")
    for play in ("mine:A", "equilibrium@model=net"):
        body = {"partition": PARTITION, "play": play}
        assert "does not offer" in server.post("/v1/score", body).refusal()
    for rules in ("house", "house.toml", f"traditional,{own_files / 'house'}"):
        assert (
            "no preset or variant"
            in server.post("/v1/arrange", GREEDY | {"rules": rules}).refusal()
        )
    body = {"hand": HAND, "rules": "ties=earlier", "samples": 1, **BASELINES}
    assert server.post("/v1/best", body).json["rules"] == hz.Rules(ties="earlier").to_dict()


@pytest.mark.parametrize(
    ("route", "fields", "cause"),
    [
        ("best", {"samples": 32_769}, "samples must be from 1 to 32,768"),
        ("best", {"top": 51}, "top must be from 1 to 50"),
        ("best", {"against": "mix@greedy=1@expert=1"}, "too slow"),
        ("best", {"play": "expert"}, "too slow"),
        ("best", {"against": "greedy" + "@noise=0" * 40}, "limit is 300 characters"),
        ("arrange", {"strategy": "mix@(expert@samples=32769)=1"}, "from 1 to 32,768"),
        ("arrange", {"strategy": "expert@against=monte-carlo"}, "too slow"),
        ("arrange", UNUSUAL, "limit of 0 (--max-trainings)"),
    ],
    ids=str,
)
def test_work_past_a_limit_is_refused(server, route, fields, cause):
    assert cause in server.post(f"/v1/{route}", {"hand": HAND} | fields).refusal()


def test_a_large_body_is_refused_before_it_is_sent(server):
    promised = server.begin("POST", "/v1/best", None, {"Content-Length": "16385"})
    assert "16,384 bytes" in reply_on(promised).refusal(413)
    assert server.post("/v1/best", iter([b" " * 9000] * 2)).refusal(
        413
    )  # in chunks, with no length


def test_a_body_that_never_comes_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr(guard, "BODY_SECONDS", 0.01)
    assert reply_on(server.begin("POST", "/v1/best", "{", {"Content-Length": "9"})).refusal(408)


class Endless:
    """Stands in for advice. It reports its progress, as real work does, until it is let go."""

    def __init__(self, monkeypatch):
        self.begun, self.ended, self.is_let_go = Semaphore(0), Semaphore(0), Event()
        self.seeds, self.advice = [], hz.best_partition(HAND, samples=1, **BASELINES)
        monkeypatch.setattr(hz, "best_partition", self)

    def __call__(self, seed=0, **_):
        self.seeds.append(seed)
        self.begun.release()
        try:
            while not self.is_let_go.wait(0.005):
                current_progress().advance()
        finally:
            self.ended.release()
        return replace(self.advice, seed=seed)

    def ask(self, served, seed):
        connection = served.begin("POST", "/v1/best", {"hand": HAND, "seed": seed})
        assert served.get("/").status == 200  # by now the request is in the queue
        return connection


def test_a_full_queue_refuses_at_once_and_holds_up_neither_bots_nor_the_page(server, monkeypatch):
    work = Endless(monkeypatch)
    waiting = [work.ask(server, seed) for seed in range(16)]
    refused = server.post("/v1/best", {"hand": HAND})
    assert "busy" in refused.refusal(429) and refused.headers["Retry-After"] == "1"
    assert server.post("/v1/arrange", GREEDY).json["partition"] == str(hz.arrange(HAND, "greedy"))
    work.is_let_go.set()
    assert [reply_on(each).json["seed"] for each in waiting] == list(range(16))


def test_work_whose_caller_has_gone_is_dropped(server, monkeypatch):
    work = Endless(monkeypatch)
    first, second, queued, last = (work.ask(server, seed) for seed in range(4))
    for connection in (queued, first, second):
        connection.close()
        server.get("/")
    assert all(work.ended.acquire(timeout=PATIENCE) for _ in range(2))
    work.is_let_go.set()
    assert reply_on(last).json["seed"] == 3 and sorted(work.seeds) == [0, 1, 3]


def test_stopping_the_server_ends_the_work_and_tells_its_callers(monkeypatch):
    work = Endless(monkeypatch)
    with Served() as served:
        connection = work.ask(served, 0)
    assert "stopping" in reply_on(connection).refusal(503)
    assert work.ended.acquire(timeout=PATIENCE)


@pytest.fixture
def training(tmp_path, monkeypatch):
    """Takes the place of the quick training, and lasts until it is let go."""
    from hazari_ai._learning import training

    def adapt(start, rules, *_):
        work()
        return start

    work = Endless(monkeypatch)
    monkeypatch.setenv("HAZARI_CACHE", str(tmp_path))
    monkeypatch.setattr(training, "adapt", adapt)
    monkeypatch.setattr(training, "_quick_models", {})
    return work


def test_a_training_outlives_its_caller_and_is_rationed(training):
    with Served(max_trainings=1) as served:
        abandoned = served.begin("POST", "/v1/arrange", UNUSUAL)
        assert training.begun.acquire(timeout=PATIENCE)
        abandoned.close()
        assert not training.ended.acquire(timeout=0.2)
        assert "busy training" in served.post("/v1/arrange", UNUSUAL).refusal(429)
        training.is_let_go.set()
        while served.post("/v1/arrange", UNUSUAL).status != 200:
            assert len(training.seeds) == 1
        other = UNUSUAL | {"rules": "traditional,bonus_face_troy=800"}
        assert "limit of 1" in served.post("/v1/arrange", other).refusal()


def test_stopping_the_server_ends_a_training_whose_caller_has_gone(training):
    with Served(max_trainings=1) as served:
        abandoned = served.begin("POST", "/v1/arrange", UNUSUAL)
        assert training.begun.acquire(timeout=PATIENCE)
        abandoned.close()
    assert training.ended.acquire(timeout=PATIENCE)


def connected(served, sent=b""):
    connection = socket.create_connection((LOOPBACK, served.port), timeout=PATIENCE)
    connection.sendall(sent)
    return connection


def is_closed_by_server(connection):
    with connection, suppress(ConnectionResetError):
        return connection.recv(1) == b""
    return True


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHo"])
def test_a_silent_connection_is_closed_but_not_one_that_waits(server, monkeypatch, sent):
    monkeypatch.setattr("hazari_ai._web.server.IDLE_SECONDS", 0.5)
    work = Endless(monkeypatch)
    waiting = work.ask(server, 7)
    assert is_closed_by_server(connected(server, sent))
    work.is_let_go.set()
    assert reply_on(waiting).json["seed"] == 7


def test_the_longest_idle_connection_makes_room_for_a_new_one(monkeypatch):
    monkeypatch.setattr("hazari_ai._web.server.MAX_CONNECTIONS", 4)
    monkeypatch.setattr("hazari_ai._web.server.IDLE_SECONDS", 2 * PATIENCE)
    work = Endless(monkeypatch)
    with Served() as served:
        waiting = work.ask(served, 7)
        silent = [connected(served) for _ in range(6)]
        assert served.get("/").status == 200
        assert all(map(is_closed_by_server, silent[:4]))
        work.is_let_go.set()
        assert reply_on(waiting).json["seed"] == 7
    assert all(map(is_closed_by_server, silent[4:]))


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (OSError(10048, "Only one usage of each socket address"), "only one usage of each"),
        (socket.gaierror(8, "nodename nor servname provided"), "no such host"),
        (socket.gaierror(11001, "getaddrinfo failed"), "no such host"),
    ],
)
def test_a_failure_to_listen_gets_its_reason_on_any_system(monkeypatch, error, reason):
    monkeypatch.setattr(socket.socket, "bind", Mock(side_effect=error))
    with pytest.raises(hz.OptionError, match=reason):
        listen(LOOPBACK, 0)
