from typing import TypedDict

import pytest

from hazari_ai._base.errors import FileError
from hazari_ai._base.stored import check_version, load_arrays, save_arrays


class Header(TypedDict):
    steps: int


@pytest.mark.parametrize(("found", "cause"), [(3, "newer"), ("10", "newer"), (0, "cannot be")])
def test_a_version_that_cannot_be_read(found, cause):
    check_version("2", 2)
    with pytest.raises(FileError, match=cause):
        check_version(found, 2)


def test_a_header_is_checked_against_its_schema(tmp_path):
    save_arrays(path := tmp_path / "a.npz", "ours", 1, {"steps": "many"}, {})
    with pytest.raises(FileError, match=r"a\.npz: damaged at steps: expected int, got str"):
        load_arrays(path, "ours", 1, Header)


@pytest.mark.slow
def test_an_archive_with_any_one_byte_damaged_is_refused_or_unharmed(tmp_path):
    save_arrays(path := tmp_path / "a.npz", "ours", 1, {"steps": 7}, {})
    whole, refused = path.read_bytes(), 0
    for at, byte in enumerate(whole):
        path.write_bytes(whole[:at] + bytes([byte ^ 0x41]) + whole[at + 1 :])
        try:
            assert load_arrays(path, "ours", 1, Header)[0]["steps"] == 7
        except FileError:
            refused += 1
    assert refused > len(whole) / 2
