import io
import os
from contextlib import nullcontext
from pathlib import Path

import pytest

from hazari_ai._base.errors import FileError
from hazari_ai._base.files import (
    check_writable,
    csv_safe,
    lock_folder,
    read_text,
    write_atomically,
)
from hazari_ai._formats.lines import load_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_read_however_saved(tmp_path, encoding, line_end):
    (path := tmp_path / "text").write_bytes("A♠ 🂡\nরিনা\n".replace("\n", line_end).encode(encoding))
    assert read_text(path) == "A♠ 🂡\nরিনা\n"


def test_a_late_accent_in_a_windows_file(tmp_path):
    (path := tmp_path / "text").write_bytes(("AS KH\n" * 100_000 + "José\n").encode("cp1252"))
    assert list(load_lines(path))[-1] == "José"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_open_pipe_is_read_line_by_line(monkeypatch, encoding):
    reading, writing = os.pipe()
    with (
        os.fdopen(reading) as stdin,
        os.fdopen(writing, "w", encoding=encoding.replace("16", "16-le")) as pipe,
    ):
        monkeypatch.setattr("sys.stdin", stdin)
        lines = load_lines("-")
        for mark, line in (("\ufeff" * (encoding == "utf-16"), "José"), ("", "AS KH")):
            print(mark + line, file=pipe, flush=True)
            assert next(lines) == line
        lines.close()
        assert not stdin.closed


def test_a_folder_has_one_holder_at_a_time(tmp_path):
    for _ in range(2):
        with lock_folder(tmp_path), pytest.raises(FileError, match="in use"), lock_folder(tmp_path):
            pass
    assert not list(tmp_path.iterdir())


def test_standard_input(monkeypatch):
    for stream in (io.TextIOWrapper(io.BytesIO("José".encode("cp1252"))), io.StringIO("José")):
        monkeypatch.setattr("sys.stdin", stream)
        assert read_text("-") == "José"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04 a workbook", "save it as"),
        (b"a\0\0b", "not plain"),
        (b"a" * 99, "too large"),
        (b"{\\rtf1 AS", "not plain"),
    ],
)
def test_other_files_are_refused(tmp_path, content, cause):
    (path := tmp_path / "file").write_bytes(content)
    with pytest.raises(FileError, match=cause):
        read_text(path, max_bytes=50)


def test_another_encoding_after_the_part_that_was_examined_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("hazari_ai._base.files._DETECTION_BYTES", 64)
    (path := tmp_path / "file").write_bytes("A♠ K♥\n".encode() * 20 + b"Jos\xe9 ")
    with pytest.raises(FileError, match="cannot decode"):
        read_text(path)


def test_bad_paths_are_refused_and_nothing_is_left(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "file", f"{tmp_path}/nul\0", None):
        for attempt in (read_text, check_writable, lambda path: write_atomically(path, "")):
            with pytest.raises(FileError):
                attempt(path)
    check_writable(tmp_path / "file")
    assert not list(tmp_path.iterdir())


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    write_atomically(path := tmp_path / "file", "old ♠")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(FileError, match="no space"):
        write_atomically(path, b"new")
    assert (read_text(path), list(tmp_path.iterdir())) == ("old ♠", [path])


@pytest.mark.parametrize(("refusals", "held"), [(1, "new"), (6, "new"), (99, "old")])
def test_a_file_that_a_virus_scanner_holds(tmp_path, monkeypatch, refusals, held):
    def replace(*paths):
        if next(answers, None):
            raise PermissionError(13, "Access is denied")
        os.rename(*paths)  # noqa: PTH104

    write_atomically(path := tmp_path / "file", "old")
    answers = iter([True] * refusals)
    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr("time.sleep", lambda _: None)
    with pytest.raises(FileError, match="access is denied") if held == "old" else nullcontext():
        write_atomically(path, "new")
    assert (read_text(path), list(tmp_path.iterdir())) == (held, [path])


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_link_and_its_file_mode_are_kept(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(Path("real"))
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_formulas_stay_text():
    for text in ("=1+1", "+1", "-1", "@A1", " =1", "\tx"):
        assert csv_safe(text) == "'" + text
    assert [csv_safe(text) for text in ("greedy@a=1", "")] == ["greedy@a=1", ""]
