"""Giant functions and pasted passages cost points, and code that is merely alike costs none."""

import pytest

from checks.style.styling import built_in, faulted, judge

OPTIONS = built_in("five_card")["layout"]
KINDS = ("royal", "quads", "house", "flush", "straight", "trips", "pair")


def _function(name: str, body: list[str], path: str) -> str:
    if path.endswith(".py"):
        return f"def {name}():\n" + "".join(f"    {line}\n" for line in body)
    lines = (line[:-1] if line.endswith(":") else f"{line};" for line in body)
    return f"void {name}() {{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


def _report(hand: str, player: int) -> list[str]:
    tests = ((f"if ({hand}.{k}()):", f'    show("Player {player}: {k}")') for k in KINDS)
    return [line for test in tests for line in test]


def _steps(count: int) -> list[str]:
    return [f"step({number})" for number in range(count)]


@pytest.fixture(params=["a.py", "a.cpp"])
def path(request: pytest.FixtureRequest) -> str:
    return request.param


def test_a_passage_pasted_for_the_second_player(path: str) -> None:
    files = {path: _function("main", _report("left", 1) + _report("right", 2), path)}
    verdict = judge("layout", files, **OPTIONS)
    (finding,) = verdict.findings
    assert (verdict.share, finding.frames[0].line) == ((50, 100), 16)
    assert "14 statements repeat those from" in finding.message
    assert "line 2" in finding.message
    assert not faulted("layout", files)


@pytest.mark.parametrize(("shared", "copies", "found"), [(8, 9, 0), (9, 3, 0), (9, 4, 3)])
def test_methods_that_begin_alike(path: str, shared: int, copies: int, found: int) -> None:
    bodies = ([*_steps(shared), f"return most == {n}"] for n in range(copies))
    code = "".join(_function(f"is_{'x' * n}", body, path) for n, body in enumerate(bodies))
    assert len(faulted("layout", {path: code}, **OPTIONS)) == found


def test_a_table_is_not_pasted(path: str) -> None:
    body = ["total = 0"] * 30 + [f"add(Card({rank}, suit))" for rank in range(26)]
    assert not faulted("layout", {path: _function("fill", body, path)}, **OPTIONS)


@pytest.mark.parametrize(("size", "lines"), [(60, []), (61, [1])])
def test_a_giant_function(path: str, size: int, lines: list[int]) -> None:
    files = {path: _function("main", _steps(size), path)}
    assert faulted("layout", files, **OPTIONS) == lines
    assert not faulted("layout", files, **built_in("three_card")["layout"])


def test_tests_may_be_long_and_repeat_themselves(path: str) -> None:
    body = _steps(40) * 2
    assert not faulted("layout", {f"test_{path}": _function("main", body, path)}, **OPTIONS)
    assert not faulted("layout", {path: _function("test_all", body, path)}, **OPTIONS)
