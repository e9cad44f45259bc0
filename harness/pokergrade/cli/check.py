"""The commands that a student runs: `check`, `pack` and `doctor`."""

import gc
import platform
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pokergrade.cli.options import RUBRIC_HELP, Exhaustive, Seed
from pokergrade.errors import MissingCompiler, UsageError

if TYPE_CHECKING:
    from pokergrade.intake import Submission
    from pokergrade.result import Result

KitRubric = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE", help=f"{RUBRIC_HELP} By default the kit's, or told from the files."
    ),
]


def check(
    path: Annotated[
        Path | None,
        typer.Argument(
            help="A folder, a file or an archive. By default the kit, or the current folder."
        ),
    ] = None,
    rubric: KitRubric = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="CRITERION", help="Show only the criterion with this id. Repeatable."),
    ] = None,
    json: Annotated[Path | None, typer.Option(help="Write the result as JSON.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write the full report.")] = None,
    junit: Annotated[Path | None, typer.Option(help="Write the result as JUnit XML.")] = None,
    exhaustive: Exhaustive = False,
    seed: Seed = 0,
) -> None:
    """Check one submission. Exits with 0 if it earns every automatic point, and 1 if not."""
    from pokergrade.cli.progress import showing_progress
    from pokergrade.grading import Settings
    from pokergrade.grading.check import check_with
    from pokergrade.intake import read_submission
    from pokergrade.platforms.hosted import actions
    from pokergrade.report.terminal import print_summary
    from pokergrade.runner.object_files import kept_for

    gc.freeze()  # Hypothesis, and Python as it ends, would walk through all that was imported.
    path, rubric = _locate(path, rubric)
    submission = read_submission(path)
    with actions.commands_stopped():
        with showing_progress() as progress, kept_for(path) as object_files:
            settings = Settings(
                seed=seed, exhaustive=exhaustive, object_files=object_files, progress=progress
            )
            result = check_with(submission, rubric, only or (), settings)
        # The files come first, as whoever reads the output may stop, like `head`.
        try:
            _save(result, submission, json, junit, html)
        finally:
            print_summary(result)
        if only:
            print("\nThis is only a part of the score. Leave out --only to see all of it.")
    actions.publish(result, path)
    if html:
        print(f"The full report is in {html}")
    raise typer.Exit(0 if result.has_every_automatic_point else 1)


def _save(
    result: "Result",
    submission: "Submission",
    json: Path | None,
    junit: Path | None,
    html: Path | None,
) -> None:
    from pokergrade.user_files import save

    if json:
        save(json, result.for_student().to_json())
    if junit:
        from pokergrade.report.junit import render_junit

        save(junit, render_junit(result))
    if html:
        from pokergrade.report.html import render_report

        save(html, render_report(result, submission.sources))


def _locate(path: Path | None, rubric: str | None) -> tuple[Path, str | None]:
    """The work and its rubric, with whatever was not given taken from the kit."""
    from pokergrade.grading.check import find_kit
    from pokergrade.result import visible

    if rubric or not (kit := find_kit(path or Path())):
        return path or Path(), rubric
    from pokergrade.authoring.kit.contents import other_version

    # Nobody is told to install a wheel from a kit that may be another person's.
    if remark := kit.remark or other_version(kit.folder):
        print(f"Note: {visible(remark)}", file=sys.stderr)
    return path or kit.folder, str(kit.rubric)


def pack(
    path: Annotated[
        Path | None, typer.Argument(help="A folder. By default the kit, or the current folder.")
    ] = None,
    rubric: KitRubric = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="By default, submission.zip in that folder."),
    ] = None,
) -> None:
    """Make the archive to hand in. Exits with 1 if a file is missing or misnamed."""
    from pokergrade.authoring.kit.packing import pack_work
    from pokergrade.result import visible

    packed = pack_work(*_locate(path, rubric), out)
    print(visible("\n".join(packed.lines())))
    raise typer.Exit(1 if packed.faults else 0)


def doctor() -> None:
    """Try this machine. Exits with 1 if it cannot run student code, or cannot sandbox it."""
    from pokergrade.grading.probe import probe
    from pokergrade.runner.cpp.compiler import find_compiler
    from pokergrade.sandbox import protections, sandbox_available

    print(f"Python {platform.python_version()} on {platform.system()} {platform.release()}\n")
    for protection in protections():
        state = f"MISSING. {protection.lack}" if protection.lack else "available"
        print(f"{protection.name}, which guards {protection.guards}: {state}")
    try:
        print(f"C++ compiler: {find_compiler(None).name}")
        has_compiler = True
    except MissingCompiler as error:
        print(f"C++ compiler: none, so only Python can be graded. {error}")
        has_compiler = False
    if not _runs("python", "Python"):
        raise typer.Exit(1)
    sound = not has_compiler or _runs("cpp", "C++")
    print("\nA trial run:")
    attempts = probe(sandboxed=sandbox_available())
    for attempt, stopped in attempts.items():
        print(f"  {'stopped' if stopped else 'ALLOWED'}  {attempt}")
    if sandbox_available() and all(attempts.values()):
        print("\nStudent code is sandboxed here.")
        raise typer.Exit(0 if sound else 1)
    print(
        "\nStudent code is NOT sandboxed here. `check` still runs, and `grade` needs --no-sandbox."
    )
    raise typer.Exit(1)


def _runs(language: Literal["python", "cpp"], name: str) -> bool:
    from pokergrade.grading.machine import confirm_language
    from pokergrade.result import visible
    from pokergrade.sandbox import sandbox_available

    try:
        confirm_language(language, None, sandboxed=sandbox_available())
    except UsageError as error:
        print(f"A tiny {name} program: CANNOT BE RUN. {visible(str(error))}")
        return False
    print(f"A tiny {name} program: runs")
    return True
