"""What the checks of whole programs share: finding one, and reading and showing its output."""

from collections import Counter
from collections.abc import Iterable, Sequence
from posixpath import basename

from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import depends_on_case, describe
from pokergrade.checks.wording import without_colours
from pokergrade.intake.matching import is_test
from pokergrade.intake.relations import names_used, spelling
from pokergrade.intake.scratch import plays
from pokergrade.intake.starter import program_name
from pokergrade.poker.cards import codes
from pokergrade.result import Finding, Kind, Output, Sentence
from pokergrade.runner.program import Case, Piece, Program, Transcript


def find_programs(exam: Exam) -> list[str]:
    """The file to run, then the parts of a notebook that may be the program. The best counts."""
    return [*_program_files(exam)[:1], *exam.layout.notebook.programs]


def _program_files(exam: Exam) -> list[str]:
    """Another program may stand in for the starter's."""
    layout = exam.layout
    written = {each.path for each in layout.own_files}
    own = [path for path in exam.student.project.programs() if path in written]
    match = layout.matches.get(program_name(layout.starter))
    if match and match.source.path in own:
        return [match.source.path]
    # Where no tests are asked for, a `test.py` may be the program under another name.
    if (match and match.source.path in written) or any(is_test(f.path) for f in layout.starter):
        own = [path for path in own if not is_test(path)]
    # A class's file or an imported one may end in a demonstration, so it is a last resort.
    matched = {each.source.path for each in layout.matches.values() if each}
    used = names_used(each for each in layout.own_files if not is_test(each.path))
    games = {each.path for each in layout.own_files if plays(each)}
    return sorted(
        own,
        key=lambda path: (
            is_test(path),
            path in matched,
            spelling(path) in used,
            path not in games,
        ),
    )


def no_program(exam: Exam) -> Finding:
    """For when `find_programs` finds none."""
    layout = exam.layout
    name = program_name(layout.starter)
    where = "a cell" if layout.notebook.styled else f"`{name}`" if name else "a file of its own"
    message = Sentence(
        "There is no program to run. Write it in {where}, and make sure that its main part is "
        "called.",
        where=where,
    )
    return Finding(message=message, kind=Kind.NOT_DONE)


def lines_of(pieces: Iterable[Piece]) -> list[str]:
    """The lines printed. A prompt ends where its answer was typed."""
    shown = (piece for piece in pieces if piece.kind in ("text", "typed"))
    text = "".join(piece.text if piece.kind == "text" else "\n" for piece in shown)
    return [line.strip() for line in without_colours(text).splitlines() if line.strip()]


def common_lines(outputs: Sequence[Sequence[str]]) -> Counter[str]:
    """The lines that all these outputs hold."""
    shared = Counter(outputs[0] if outputs else ())
    for lines in outputs[1:]:
        shared &= Counter(lines)
    return shared


def without_boilerplate(boilerplate: Counter[str], lines: Sequence[str]) -> list[str]:
    """What is left of an output without its banners, menus and prompts."""
    left, kept = boilerplate.copy(), []
    for line in lines:
        left[line] -= 1
        if left[line] < 0:
            kept.append(line)
    return kept


def screen_of(exam: Exam, transcript: Transcript) -> Output:
    """A run, as evidence. The end of a long one is shown, as that is where the result is."""
    text, most = without_colours(transcript.screen()), exam.rubric.limits.output_characters
    if len(text) > most and not transcript.failure:
        return Output(text=text[len(text) - most :], cut=True, label="The end of the run")
    return exam.student.output(text, "The run") or Output(text="(nothing)", label="The run")


def failed_run(
    exam: Exam,
    program: Program,
    case: Case,
    transcript: Transcript,
    cards: Sequence[int] = (),
    about: str = "",
) -> Finding:
    """A run that crashed, hung or was blocked."""
    assert transcript.failure
    name = f"`{basename(program.path)}`"
    finding = describe(
        exam.student,
        transcript.failure,
        name,
        about,
        (),
        lambda: program.inspect(case),
        program.seconds,
    )
    evidence = {"cards": codes(cards), "output": screen_of(exam, transcript)}
    return finding.model_copy(update=evidence) if depends_on_case(transcript.failure) else finding
