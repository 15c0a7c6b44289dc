"""The reader of a profile's file: a damaged one gives a sound profile, or our own error."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hazari_ai._base.errors import HazariError
from hazari_ai._formats.profiles import ProfileData
from hazari_ai._learning.results import Profile

TEXT = (Path(__file__).parents[1] / "fixtures" / "profile_v1.json").read_text(encoding="utf-8")
ODD = st.sampled_from(
    [None, True, -1, 0, 2, 1e-320, 10**400, float("nan"), float("inf"), "", "\ud800"]
)
VALUES = st.recursive(
    ODD | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=3
)


def check(text):
    try:
        data = ProfileData.from_json(text)
    except HazariError as error:
        assert str(error).isprintable()
    else:
        assert ProfileData.from_json(json.dumps(data.to_dict(), allow_nan=False)) == data
        assert str(Profile(data)).startswith("Rules: ")


@pytest.mark.slow
@settings(max_examples=200)
@given(st.lists(st.integers(0, 99), min_size=1, max_size=7), VALUES, st.booleans())
def test_any_value_in_any_place(steps, value, is_dropped):
    inner = data = json.loads(TEXT)
    for step in steps:
        if isinstance(inner, dict | list) and inner:
            keys = list(inner) if isinstance(inner, dict) else range(len(inner))
            outer, key = inner, keys[step % len(keys)]
            inner = outer[key]
    outer[key] = value
    if is_dropped:
        del outer[key]
    check(json.dumps(data))


@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.text('{}[]",:-.019e\\n') | st.text())
def test_any_slip_in_the_text(at, length, new):
    check(TEXT[:at] + new + TEXT[at + length :])
