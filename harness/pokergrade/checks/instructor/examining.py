"""Starts the process that runs an instructor's tests, and passes on what it says."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pokergrade.errors import UsageError
from pokergrade.rubric.document import read_text
from pokergrade.rubric.options import PytestOptions
from pokergrade.runner.workspace import scratch_folder, write_files

PATIENCE_SECONDS = 300
"""How long a test may run without using the student's code."""
_CHILD = Path(__file__).with_name("child")
_INTRUDERS = ("PYTEST_", "HYPOTHESIS_", "PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONSAFEPATH")
Message = dict[str, Any]


@contextmanager
def examiner(
    options: PytestOptions, seed: int, *, dry: bool = False
) -> Iterator[tuple[Iterator[Message], Callable[[Message], None]]]:
    """Its messages, and a way to reply. A `dry` run only finds the tests and their fixtures.

    It has a process and a folder to itself, so that nothing that is installed, configured or
    loaded here changes what Hypothesis draws, and no student's run affects the next.
    """
    name, text = Path(options.file).name, read_text(Path(options.file))
    plan = {
        "file": name,
        "tests": options.tests,
        "seed": seed,
        "dry": dry,
        "hypothesis": "hypothesis" in text,
        "patience": PATIENCE_SECONDS,
    }
    env = {key: value for key, value in os.environ.items() if not key.startswith(_INTRUDERS)}
    env |= {"PYTHONHASHSEED": "0", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with scratch_folder() as folder:
        files = {path.name: path.read_bytes() for path in _CHILD.glob("*.py")}
        write_files(folder, {**files, f"tests/{name}": text.encode(), "pytest.ini": b""})
        command = [sys.executable, "-X", "utf8", "examiner.py", json.dumps(plan)]
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        child = subprocess.Popen(
            command, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=quiet
        )
        assert child.stdin and child.stdout
        replies, said = child.stdin, child.stdout

        def reply(message: Message) -> None:
            with suppress(OSError):
                replies.write(json.dumps(message).encode() + b"\n")
                replies.flush()

        try:
            yield _messages(said, options.file, folder), reply
        finally:
            child.kill()
            with suppress(OSError), child:
                pass


def confirm_tests(options: PytestOptions) -> None:
    """Refuse a file whose tests cannot be found or set up."""
    with examiner(options, 0, dry=True) as (messages, _):
        for message in messages:
            if (failure := message.get("failure")) and failure["mistake"]:
                raise UsageError(
                    f"`{options.file}`: {failure['text']}. The grader's fixtures are `student`, "
                    "`new_card`, `new_hand` and `new_deck`."
                )


def _messages(lines: Iterator[bytes], file: str, folder: Path) -> Iterator[Message]:
    begun = False
    for line in lines:
        message = json.loads(line)
        begun |= "begin" in message
        if "unusable" in message:
            why = message["unusable"].replace(f"{folder / 'tests'}{os.sep}", "")[:1000]
            raise UsageError(
                f"`{file}` cannot be used. {why}\nMend it. It reaches the student's code through "
                "the fixture `student`, and may import only installed packages."
            )
        if "finished" in message and not begun:
            raise UsageError(f"`{file}` holds no tests. Begin the name of each with `test_`.")
        yield message
