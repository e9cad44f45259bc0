"""The real `review` command, and ways to use its pages."""

import csv
import http.client
import json
import os
import re
import signal
import subprocess
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

from playwright.sync_api import expect

from grader import COMMAND
from pokergrade.course.gradebook import open_gradebook

expect.set_options(timeout=15_000)


@dataclass
class Review:
    folder: Path
    process: subprocess.Popen
    address: str

    @property
    def out(self):
        return self.folder / "out"

    @property
    def port(self):
        return urlsplit(self.address).port

    def path(self, path="/", **query):
        token = parse_qs(urlsplit(self.address).query)["token"][0]
        return f"{path}?{urlencode({'token': token, **query})}"

    def page_of(self, student):
        return f"http://127.0.0.1:{self.port}{self.path('/student', id=student)}"

    def ask(self, path, body=None, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("GET" if body is None else "POST", path, body, named)
            answer = connection.getresponse()
            return answer.status, answer.read().decode(), answer.headers

    def edit(self, student, criterion, **fields):
        basis = re.search(r'data-basis="(\w+)"', self.ask(self.path("/student", id=student))[1])[1]
        return json.dumps({"basis": basis, "criterion": criterion, **fields})

    def save(self, student, criterion, **fields):
        return self.ask(self.path("/student", id=student), self.edit(student, criterion, **fields))

    def history(self, student):
        with open_gradebook(self.out) as book:
            made = book.history(student)
        return [
            (m.criterion, m.points if m.points is None else float(m.points), m.comment)
            for m in made
        ]

    def grades(self, student):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
            return next(row for row in csv.DictReader(sheet) if row["student"] == student)


@contextmanager
def serving(folder: Path, *options, env=None):
    with subprocess.Popen(
        [*COMMAND, "review", "out", *options],
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A shell starts a job in the background with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            yield Review(folder, process, address[0])
        finally:
            process.kill()


def row(page, criterion):
    return page.locator(f'.mark[data-id="{criterion}"]')


def enter(page, criterion, points):
    row(page, criterion).locator("input").fill(points)
    page.keyboard.press("Enter")


def arrives(page, student):
    expect(page.locator("h1")).to_have_text(student)
    page.wait_for_load_state()
