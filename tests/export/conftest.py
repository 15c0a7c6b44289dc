import shutil
from pathlib import Path

import pytest

import hazari_ai as hz


@pytest.fixture(scope="session")
def friday(tmp_path_factory):
    fixture = Path(__file__).parents[1] / "fixtures" / "profile_v1.json"
    return Path(shutil.copy(fixture, tmp_path_factory.mktemp("tables") / "friday.json"))


@pytest.fixture(scope="session")
def exported(tmp_path_factory, friday):
    return hz.export(tmp_path_factory.mktemp("export"), profile=friday)
