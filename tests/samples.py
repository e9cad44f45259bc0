"""The sample submissions that tests grade: references, starters, correct styles and faults."""

import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
ASSIGNMENTS = ("five_card", "three_card")
LANGUAGES = ("python", "cpp")
KINDS = ("faults", "biased", "programs")


def reference(assignment: str, language: str = "python") -> Path:
    """The folder of the model solution."""
    return ROOT / "reference" / assignment / language


def starter(assignment: str, language: str = "python") -> Path:
    """The folder that students start from."""
    return ROOT / "fixtures" / "starter" / assignment / language


def correct(assignment: str, language: str = "python") -> list[Path]:
    """The folders of solutions that are unlike the reference, yet earn every behaviour point."""
    styles = ROOT / "fixtures" / "correct" / assignment / language
    return sorted(path for path in styles.iterdir() if path.is_dir())


def edit(folder: Path, file: str, old: str, new: str) -> None:
    """Replace text that occurs exactly once, so that a stale edit cannot pass unnoticed."""
    path = folder / file
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times in {file}, not once"
    path.write_text(text.replace(old, new), encoding="utf-8")


@dataclass(frozen=True)
class Edit:
    """One replacement in one file."""

    file: str
    old: str
    new: str


@dataclass(frozen=True)
class Fault:
    """A known mistake, as edits to the reference, with the verdict that it should get."""

    assignment: str
    name: str
    language: str
    loses: frozenset[str]
    """Exactly the behaviour criteria that lose points."""
    diagnosis: str | None
    edits: tuple[Edit, ...]

    def __str__(self) -> str:
        return f"{self.assignment}-{self.language}-{self.name}"

    def build(self, folder: Path) -> Path:
        """Write the faulty submission into `folder`, which need not exist, and return it."""
        shutil.copytree(
            reference(self.assignment, self.language),
            folder,
            ignore=shutil.ignore_patterns("__pycache__", ".*"),
            dirs_exist_ok=True,
        )
        for change in self.edits:
            edit(folder, change.file, change.old, change.new)
        return folder


def faults(language: str = "python", kind: str = "faults") -> list[Fault]:
    """Every fault of either assignment that has edits for this language."""
    found = []
    for path in sorted((ROOT / "fixtures" / kind).glob("*/*.yaml")):
        fields = _read(path)
        if language in fields:
            fault = Fault(
                assignment=path.parent.name,
                name=path.stem,
                language=language,
                loses=frozenset(fields["loses"]),
                diagnosis=fields.get("diagnosis"),
                edits=tuple(Edit(**change) for change in fields[language]),
            )
            found.append(fault)
    return found


def fault_named(name: str) -> Fault:
    """One fault, by the name that its test has, such as `five_card-python-ace_not_low`."""
    return next(fault for fault in every_fault() if str(fault) == name)


def every_fault() -> list[Fault]:
    """The faults of every kind, in both languages."""
    return [fault for language in LANGUAGES for kind in KINDS for fault in faults(language, kind)]


@cache
def _read(path: Path) -> dict:
    return yaml.safe_load(path.read_text(encoding="utf-8"))
