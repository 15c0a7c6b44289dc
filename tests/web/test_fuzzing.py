"""Schemathesis asks what the schema allows and what it does not, and checks every answer."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.examples import HAND, PARTITION

pytestmark = pytest.mark.web


@pytest.mark.parametrize("route", ["best", "score", "arrange", "move", "lay"])
def test_no_request_breaks_the_server_or_its_schema(server, route):
    import schemathesis
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi import checks

    schema = schemathesis.openapi.from_url(f"{server.address}/openapi.json")
    operation, statuses = schema[f"/v1/{route}"]["POST"], []
    cases = st.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode])
    wanted = (
        not_a_server_error,
        checks.status_code_conformance,
        checks.response_schema_conformance,
    )

    @settings(max_examples=30, suppress_health_check=list(HealthCheck), database=None)
    @given(cases, st.sampled_from([None, 0, 1, 2, 20]))
    def ask(case, fields_kept):
        # A body of many random fields is seldom valid, so some cases keep only a few.
        if fields_kept is not None and isinstance(case.body, dict):
            case.body = with_real_cards(dict(list(case.body.items())[:fields_kept]), route)
        statuses.append(case.call_and_validate(checks=wanted).status_code)

    ask()
    assert {200, 422} <= set(statuses)


def with_real_cards(body, route):
    """Random text is never a hand, so without this no case would get past the first check."""
    cards = {"hand": HAND} if route in ("best", "arrange") else {"partition": PARTITION}
    return body | cards | ({} if route in ("arrange", "lay") else {"samples": 4})
