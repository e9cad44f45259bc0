"""A term with two markers: grade, split, mark, merge, export, regrade and export again.

The class is invented, and a script stands for each marker in Chromium. An action is one key, one
click or one choice from a list, and a text that is typed counts as one. Usage: whole_term.py [SIZE]
"""

import csv
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import yaml
from enrolling import mix
from measuring import POKERGRADE, ROOT
from playwright.sync_api import Browser, Page, expect, sync_playwright

SECTIONS = ("A", "B")
LEVELS = [{"name": "Good", "points": 5}, {"name": "Fair", "points": 3, "text": "Split up `main`."}]
BY_HAND, DOUBTS, DEDUCTIONS = "the criterion marked by hand", "the grader's doubts", "deductions"


def run(folder: Path, *arguments: str) -> str:
    return subprocess.check_output([POKERGRADE, *arguments], cwd=folder, encoding="utf-8")


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_class(folder: Path, size: int) -> None:
    """Half are faulty. Of each 40, one is late, one has a slip, and two hand in the same work."""
    (download := folder / "download").mkdir()
    roster = ["Student,ID,SIS User ID,SIS Login ID,Section,Poker (77)"]
    for number, sample in enumerate(mix("three_card", "python", size)):
        sample.write(work := folder / "work" / str(number))
        code = (work / "project2.py").read_text(encoding="utf-8") + f"STUDENT = {number}\n"
        if number % 40 == 10:
            code = code.replace(":\n", "\n", 1) if code.count(":\n") else code
        if number % 40 in (20, 22):
            code = (ROOT / "reference/three_card/python/project2.py").read_text(encoding="utf-8")
            code += f"PAIR = {number // 40}  # By {number}\n"
        late = "_LATE" * (number % 40 == 30)
        name = f"student{late}_{4000 + number}_{990000 + number}_project2.py"
        (download / name).write_text(code, encoding="utf-8")
        roster.append(f"Student {number},{4000 + number},,s{number},{SECTIONS[number // 4 % 2]},")
    (folder / "roster.csv").write_text("\n".join(roster), encoding="utf-8")


def write_rubric(folder: Path, fair: float) -> None:
    rubric = yaml.safe_load((ROOT / "rubrics/three-card.yaml").read_bytes())
    levels = [LEVELS[0], {**LEVELS[1], "points": fair}]
    rubric["criteria"].append({"id": "design", "check": "manual", "points": 5, "levels": levels})
    late = {"deadline": "2026-03-04 23:59", "time_zone": "UTC", "per_day": 1}
    text = yaml.safe_dump({**rubric, "title": "Poker", "late": late})
    (folder / "hw.yaml").write_text(text, encoding="utf-8")


class Marker:
    """Works through one section's queue, and counts what that takes."""

    def __init__(self, page: Page, actions: Counter[str]) -> None:
        self.page, self.actions, self.chance = page, actions, random.Random(0)

    def press(self, purpose: str, *keys: str) -> None:
        self.actions[purpose] += len(keys)
        for key in keys:
            if " " in key:
                self.page.keyboard.type(key)
            else:
                self.page.keyboard.press(key)

    def settle_shared_doubts(self) -> None:
        """Those who share a reason are read side by side, and any offered edit is accepted."""
        page = self.page
        reasons = page.locator(".topics a[href*='kind=reason']").filter(has_not_text="To be marked")
        while reasons.count():
            reasons.first.click()
            page.check("[name=looked]")
            self.actions[DOUBTS] += 2
            if page.locator("[name=accept]").count():
                page.check("[name=accept]")
                self.actions[DOUBTS] += 1
            self.press(DOUBTS, "Control+Enter")
            page.wait_for_selector("#undo")
            self.press(DOUBTS, "q")
            page.wait_for_selector("#students")

    def mark_each(self) -> None:
        """One student in five gets the deduction, which is typed only the first time."""
        page = self.page
        self.press(BY_HAND, "Enter")
        page.wait_for_selector("#marking")
        while page.locator("#marking").count():
            here = page.url
            if self.chance.random() < 0.2:
                typed = ("x", "Say what the numbers mean.", "Enter", "1", "Enter")
                self.press(DEDUCTIONS, *(["1"] if page.locator(".deduction").count() else typed))
            undecided = page.locator(".is-waiting:not([data-id=design])").count()
            others = page.locator(".reasons li").filter(has_not_text="To be marked").count()
            self.press(BY_HAND, "m")
            self.press(DOUBTS, *["1", "Enter"] * undecided)
            self.press(BY_HAND, self.chance.choice("gf"))
            self.press(DOUBTS, *["Escape"] * bool(others))
            self.press(BY_HAND, "d" if others else "Control+Enter")
            expect(page).not_to_have_url(here, timeout=30_000)
        expect(page.locator(".all-done")).to_contain_text("No one needs a person")


def mark(browser: Browser, folder: Path, section: str, actions: Counter[str]) -> None:
    command = [POKERGRADE, "review", section, "--section", section, "--as", section, "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            with browser.new_context() as context:
                marker = Marker(context.new_page(), actions)
                marker.page.goto(server.stdout.readline().split()[-1])
                marker.settle_shared_doubts()
                marker.mark_each()
        finally:
            server.terminate()


def run_term(browser: Browser, folder: Path, size: int) -> Counter[str]:
    """The markers' actions, by their purpose. It fails if the LMS ends up with any wrong mark."""
    write_class(folder, size)
    write_rubric(folder, fair=3)
    grade = ("grade", "download", "--rubric", "hw.yaml", "--roster", "roster.csv", "--out", "out")
    print(run(folder, *grade))
    table = folder / "out/late.csv"
    table.write_text(table.read_text("utf-8").replace(",,,v", ",2026-03-06 09:00,,v"), "utf-8")
    print(run(folder, *grade))

    actions: Counter[str] = Counter()
    for section in SECTIONS:
        shutil.copytree(folder / "out", folder / section)
        start = time.perf_counter()
        mark(browser, folder, section, actions)
        print(f"Section {section} took the script {time.perf_counter() - start:.0f} s.")
    for section in SECTIONS:
        print(run(folder, "adjust", "out", "--from", section), end="")

    lms: dict[str, str] = {}

    def upload(*more: str) -> int:
        run(folder, "export", "out", "--to", "canvas", "--skip-waiting", *more)
        rows = read(folder / "out/export/canvas.csv")
        lms.update({each["ID"]: each["Poker (77)"] for each in rows})
        assert lms == {each["student"]: each["score"] for each in read(folder / "out/grades.csv")}
        return len(rows)

    first = upload()
    run(folder, "adjust", "out", "4001", "--add", "1", "--comment", "You were right to ask.")
    write_rubric(folder, fair=3.5)
    print(run(folder, *grade))
    print(f"Grades in the first upload: {first}. In the second: {upload('--changed')}.")
    return actions


def main(size: str = "300") -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        actions = run_term(browser, Path(folder), int(size))
    for purpose, count in actions.most_common():
        print(f"{count:5} actions for {purpose}")


if __name__ == "__main__":
    main(*sys.argv[1:])
