"""Saves the tests from running the compiler twice on the same input.

Most C++ submissions here are a reference with one file changed.
"""

import hashlib
import os
import pickle
import re
from pathlib import Path

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<](.+?)[">]', re.M)
# The product has a cache of its own for these, and its tests must see them built.
_CACHED_BY_THE_PRODUCT = {"driver.cpp", "c++-header"}


def remembering(compile_, store: Path):
    """`Toolchain.compile`, with each success kept in `store`. Whatever fails is always run."""

    def compile_once(toolchain, *arguments):
        words = list(map(str, arguments))
        if _CACHED_BY_THE_PRODUCT & set(words) or not (output := _output(words)):
            return compile_(toolchain, *arguments)
        inputs = _inputs(toolchain.folder, [word for word in words if word != output])
        compiler = (toolchain.compiler.command, toolchain.compiler.flags)
        confinement = (toolchain.seconds, toolchain.sandboxed, os.environ.get("POKERGRADE_USER"))
        key = repr((compiler, confinement, words, inputs))
        kept, made = store / hashlib.sha256(key.encode()).hexdigest(), toolchain.folder / output
        if kept.exists():
            outcome, content = pickle.loads(kept.read_bytes())
            made.write_bytes(content)
            return outcome
        outcome = compile_(toolchain, *arguments)
        if outcome.status == 0:
            draft = kept.with_suffix(f".{os.getpid()}")
            draft.write_bytes(pickle.dumps((outcome, made.read_bytes())))
            draft.replace(kept)  # Another worker sees all of it or none.
        return outcome

    return compile_once


def _output(words: list[str]) -> str | None:
    if "-o" in words:
        return words[words.index("-o") + 1]
    return f"{Path(words[-1]).stem}.o" if "-c" in words else None


def _inputs(folder: Path, words: list[str]) -> dict[str, str]:
    """A digest of each file in `folder` that the command names, or that such a file includes.

    A file elsewhere is the system's or in the product's cache, so its path says what it holds.
    """
    digests, waiting = {}, list(words)
    while waiting:
        name = waiting.pop()
        if name not in digests and not os.path.isabs(name) and os.path.isfile(folder / name):
            content = (folder / name).read_bytes()
            digests[name] = hashlib.sha256(content).hexdigest()
            waiting += (each.decode(errors="replace") for each in _INCLUDE.findall(content))
    return digests
