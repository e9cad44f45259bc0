"""What every task of a run shares, in a form that can travel to another machine."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.grading import Settings
from pokergrade.grading.keys import compiler_version, tool_versions
from pokergrade.intake import Submission, read_submission
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.options import PytestOptions
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox import protections


@dataclass(frozen=True)
class ClassJob:
    """What is asked of each submission, and how."""

    rubric: Rubric
    settings: Settings

    def packed(self) -> "Parcel":
        """This, with every file that the rubric names."""
        rubric = self.rubric
        files: dict[str, bytes] = {}

        def take(path: str) -> str:
            files[name := f"{len(files)}/{Path(path).name}"] = Path(path).read_bytes()
            return name

        portable = _with_paths(rubric, take, starter=rubric.starter and "starter")
        if rubric.starter:
            sources = read_submission(Path(rubric.starter)).sources
            files |= {f"starter/{each.path}": each.text.encode() for each in sources}
        settings = replace(self.settings, scratch=None)
        return Parcel(portable, settings, files, tool_versions(rubric), compiler_version(rubric))


@dataclass(frozen=True)
class Parcel:
    """A commission that needs no file of the machine that it came from."""

    rubric: Rubric
    """Its paths are the keys of `files`."""
    settings: Settings
    files: Mapping[str, bytes]
    versions: Mapping[str, str]
    compiler: str | None

    def unpacked(self, scratch: Path) -> ClassJob:
        """The commission, if this machine would find what the coordinator's would."""
        own = tool_versions(self.rubric)
        for name, version in self.versions.items():
            _confirm_same(name, own.get(name), version)
        confirm_sandbox(self.settings)
        write_files(folder := scratch / "rubric", self.files)
        starter = self.rubric.starter and str(folder / "starter")
        rubric = _with_paths(self.rubric, lambda name: str(folder / name), starter=starter)
        return ClassJob(rubric, replace(self.settings, scratch=scratch))

    def confirm_compiler(self, submission: Submission) -> None:
        """Only C++ needs the same compiler."""
        if any(source.language == "cpp" for source in submission.sources):
            _confirm_same("the C++ compiler", compiler_version(self.rubric), self.compiler)


def confirm_sandbox(settings: Settings) -> None:
    """Refuse to run a class's code unprotected, unless that was asked for."""
    if settings.sandboxed and (lacks := [f"{p.name}: {p.lack}" for p in protections() if p.lack]):
        raise UsageError(
            f"Student code cannot be sandboxed here. {' '.join(lacks)} To grade all the same, with "
            "student code able to do whatever you can, add `--no-sandbox`."
        )


def _confirm_same(name: str, own: str | None, wanted: str | None) -> None:
    if own != wanted:
        raise UsageError(
            f"{name} is {own or 'absent'}, but {wanted or 'absent'} where `grade` runs. Install "
            "the same on both, so that every student is graded alike."
        )


def _with_paths(rubric: Rubric, moved: Callable[[str], str], *, starter: str | None) -> Rubric:
    def with_tests(criterion: Criterion) -> Criterion:
        if not isinstance(options := criterion.options, PytestOptions):
            return criterion
        options = options.model_copy(update={"file": moved(options.file)})
        return criterion.model_copy(update={"options": options})

    criteria, binding = map(with_tests, rubric.criteria), map(moved, rubric.binding)
    return rubric.model_copy(
        update={"criteria": tuple(criteria), "binding": tuple(binding), "starter": starter}
    )
