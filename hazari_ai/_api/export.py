"""The app and the engine, for devices that have no Python."""

import os
from collections.abc import Sequence
from pathlib import Path

from hazari_ai._base.files import PathLike, as_file_error, lock_folder, write_atomically
from hazari_ai._base.running import thread_count
from hazari_ai._formats.outputs import check_output_folder
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._learning.profile_sources import profiles_by_name


def export(
    folder: PathLike,
    *,
    rules: RulesLike = None,
    profile: PathLike | Sequence[PathLike] = (),
    threads: int | None = None,
) -> Path:
    """Write the app as `index.html`, and the engine as a JavaScript package in `engine`.

    Parameters
    ----------
    folder
        It is made if need be. An earlier export there is replaced, and no other file is.
    rules
        Those that the app offers first. They get any training that they need.
    profile
        A profile's file, or several. Each is offered as a table, under its file's name.
    threads
        For that training.

    Returns
    -------
    pathlib.Path
        The folder.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hz.export("app", rules="traditional")  # doctest: +SKIP
    """
    from hazari_ai._export.engine import engine_data
    from hazari_ai._export.package import DATA_FILE, app_files, package_files

    named, threads = None if rules is None else Rules.parse(rules), thread_count(threads)
    paths = [profile] if isinstance(profile, str | os.PathLike) else profile
    profiles = profiles_by_name(paths, named or Rules())

    def files_with(data: bytes) -> dict[str, bytes]:
        return package_files(data) | app_files(data)

    with lock_folder(folder) as target:
        check_output_folder(target, DATA_FILE, files_with(b""))
        for name, contents in files_with(engine_data(named, profiles, threads)).items():
            with as_file_error("write", target / name):
                (target / name).parent.mkdir(exist_ok=True)
            write_atomically(target / name, contents)
    return target
