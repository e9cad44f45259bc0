"""What `check` says on GitHub Actions, and that student text stays text there."""

import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from grader import copy_of, pokergrade, rubric_file
from pokergrade.platforms.hosted import actions
from pokergrade.result import CriterionResult, Finding, Location, Output, Result

AWKWARD = (
    "@octocat #1 https://example.invalid a@example.invalid ![x](y.png) <img src=x> :smile: | \\| "
    "`\n```\n````\n# boom\n::error::boom\n  ::add-mask::boom\r::warning::boom ##[error]boom %0A"
    "\x1b[0Ksection_start:1:boom\r\x1b[0K\u2028::error::boom"
)


@pytest.fixture(autouse=True)
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / ".summary"))
    return tmp_path / ".summary"


def failed(name, *findings, most=6, **fields) -> CriterionResult:
    usual = {"id": name, "title": name, "group": "behaviour", "status": "failed", "score": 0}
    return CriterionResult(**usual | fields, max_score=most, findings=findings)


def result(*criteria, **fields) -> Result:
    most = sum(each.max_score for each in criteria)
    return Result(
        student="ab12", language="python", score=0, max_score=most, criteria=criteria, **fields
    )


def at(file, message="Wrong.") -> Finding:
    return Finding(message=message, frames=(Location(file=file, line=3),))


def commands(log: str) -> list[tuple[str, dict, str]]:
    """What the runner would obey, read by its rules."""
    assert not re.search(r"##\[|[\r\x1b]", log)
    found, resume = [], None
    for line in log.splitlines():
        if not (match := re.match(r"\s*::([^ :]+) ?(.*?)::(.*)", line)):
            continue
        name, listed, message = match.groups()
        if resume:
            resume = None if name == resume else resume
        elif name == "stop-commands":
            resume = message
        else:
            pairs = (each.split("=", 1) for each in listed.split(",") if each)
            found.append((name, {key: unquote(value) for key, value in pairs}, unquote(message)))
    assert resume is None
    return found


def test_nothing_happens_elsewhere(summary, monkeypatch, capsys, tmp_path):
    monkeypatch.delenv("GITHUB_ACTIONS")
    with actions.commands_stopped():
        pass
    actions.publish(result(failed("Deck", at("deck.py"))), tmp_path)
    assert capsys.readouterr().out == "" and not summary.exists()


def test_commands_are_obeyed_again_even_after_an_exception(capsys):
    with pytest.raises(ValueError), actions.commands_stopped():
        print("::error::boom")
        raise ValueError
    assert commands(capsys.readouterr().out) == []


@pytest.mark.parametrize("given", [".", "hw, 3", "hw, 3/src/deck.py"])
def test_paths_start_at_the_top_of_the_repository(given, tmp_path, capsys):
    for folder in (".pokergrade", "hw, 3/src", "hw, 3/src/old"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "deck.py").touch()
    actions.publish(result(failed("Deck", at("deck.py"), at("zipped.py"))), tmp_path / given)
    first, second = (properties for _, properties, _ in commands(capsys.readouterr().out))
    assert first == {"file": "hw, 3/src/deck.py", "line": "3", "title": "Deck"}
    assert second == {"title": "Deck"}


def test_a_line_of_a_cell_is_not_taken_for_a_line_of_the_notebook(tmp_path, capsys):
    (tmp_path / "hw.ipynb").touch()
    actions.publish(result(failed("Deck", at("hw.ipynb"))), tmp_path)
    [(_, properties, _)] = commands(capsys.readouterr().out)
    assert (properties["file"], properties["line"]) == ("hw.ipynb", "1")


def test_the_costliest_come_first_and_within_the_limits(tmp_path, capsys):
    many = [failed(f"C{n}", at("a.py", f"{n}" + "🂡" * 9000), most=n) for n in range(1, 30)]
    actions.publish(result(*many, failed("Names", at("a.py"), group="style")), tmp_path)
    shown = commands(capsys.readouterr().out)
    errors = [properties["title"] for name, properties, _ in shown if name == "error"]
    assert errors == [f"C{n}" for n in range(29, 19, -1)]
    assert [properties["title"] for name, properties, _ in shown if name == "warning"] == ["Names"]
    assert max(len(message.encode("utf-16-le")) for *_, message in shown) <= 2 * 4096


def test_the_summary_is_appended_within_its_limit(summary, tmp_path):
    earlier = "x" * ((1 << 20) - 3000)
    summary.write_text(earlier)
    actions.publish(result(*(failed(f"C{n}", at("a", f"{n}♠" * 300)) for n in range(9))), tmp_path)
    text = summary.read_text(encoding="utf-8")
    assert summary.stat().st_size <= 1 << 20 and text.startswith(earlier)
    assert "0 / 54" in text and "more than fits" in text and text.count("```") % 2 == 0


def test_only_what_the_rubric_reveals_is_shown(summary, tmp_path, capsys):
    actions.publish(result(failed("Extra", at("a.py", "secret"), hidden=True)), tmp_path)
    actions.publish(result(failed("Deck", at("a.py", "secret")), feedback="scores"), tmp_path)
    shown = capsys.readouterr().out + summary.read_text()
    assert "Extra" in shown and "Deck" in shown and "secret" not in shown


def test_student_text_is_neither_a_command_nor_markup(summary, tmp_path, capsys):
    finding = at(AWKWARD, AWKWARD).model_copy(update={"output": Output(text=AWKWARD)})
    actions.publish(result(failed(AWKWARD, finding), rubric=AWKWARD, notes=(finding,)), tmp_path)
    assert [name for name, *_ in commands(capsys.readouterr().out)] == ["error", "notice"]
    blocks = MarkdownIt().enable("table").parse(summary.read_text(encoding="utf-8"))
    spans = [span for block in blocks for span in block.children or ()]
    assert {span.type for span in spans} == {"text", "code_inline"}
    assert not re.search("[@#<]|boom|smile", "".join(s.content for s in spans if s.type == "text"))
    assert not any(block.type == "html_block" for block in blocks)
    assert any(block.type == "fence" and "@octocat" in block.content for block in blocks)


def test_check_annotates_the_line_that_raised(summary, tmp_path):
    work = copy_of("three_card", tmp_path / "src")
    code = f"def classify(a, b, c):\n    print({AWKWARD!r})\n    raise ValueError({AWKWARD!r})\n"
    (work / "project2.py").write_text(f"{code}    return 'Flush'\n")
    rubric = rubric_file(tmp_path, "three_card", ["flush"])
    done = pokergrade("check", "--rubric", rubric, cwd=tmp_path)
    shown = commands(done.stdout + done.stderr)
    assert shown[0][:2] == ("error", {"file": "src/project2.py", "line": "3", "title": "Flush"})
    assert all("title" in properties for _, properties, _ in shown)
    assert "| Flush | 0 / 2 |" in summary.read_text(encoding="utf-8")
