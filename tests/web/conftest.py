"""One server for all the tests that leave it as they found it."""

import shutil
from pathlib import Path

import pytest

import hazari_ai as hz
from hazari_ai._web.offer import Offer
from tests.support.server import Served


@pytest.fixture(scope="session")
def profile_file(tmp_path_factory):
    fixture = Path(__file__).parents[1] / "fixtures" / "profile_v1.json"
    return Path(shutil.copy(fixture, tmp_path_factory.mktemp("tables") / "friday.json"))


@pytest.fixture(scope="session")
def server(profile_file):
    with Served(Offer.of(hz.Rules(), [str(profile_file)])) as served:
        yield served
