"""Cases of one test, shared between the quick tier and the slow one."""

import pytest


def first_quick(cases, quick=1):
    """The cases for `parametrize`. The quick tier runs the first `quick`, and CI runs them all."""
    rows = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [
        pytest.param(*row, marks=() if number < quick else pytest.mark.slow)
        for number, row in enumerate(rows)
    ]
