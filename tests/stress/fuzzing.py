"""Seeded fuzzing at two sizes, and strategies that keep input close to valid."""

import signal
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

ODD_TEXT = [
    *("", " ", "\n", "\r", "\t", "\0", "\x1b[31m", "\ufeff", "\u2028", "é", "İ", "²", "٣", "🂡"),
    *('"', "'", "\\", "/", "..", ",", ";", ":", "-", "_", "@", "#", "(", ")", "[", "{", "%", "&#"),
    *("0", "-1", "99", "1e999", "NaN", "9" * 30, "9" * 5000, "null"),
]
odd_text = st.sampled_from(ODD_TEXT) | st.text(max_size=5)
scalars = st.one_of(
    st.sampled_from([None, True, False, 0, 1, -1, 10**400, 0.5, float("inf"), "\ud800"]),
    st.integers(-3, 60),
    odd_text,
)
json_values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(odd_text, inner, max_size=2),
    max_leaves=4,
)


class Hang(BaseException):
    """No `except Exception` in a parser can swallow it."""


@contextmanager
def cpu_cap(seconds):
    """Turns a hang into a failure. It counts CPU time, so a busy machine does not set it off."""

    def stop(*_):
        raise Hang(f"still running after {seconds} CPU seconds")

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def fuzz(inputs, many=300):
    """Make a test of a function of one input: 20 examples, and `many` in the slow tests."""

    def make(holds):
        sizes = [pytest.param(20, id="few"), pytest.param(many, id="many", marks=pytest.mark.slow)]

        @pytest.mark.parametrize("examples", sizes)
        def test(examples):
            @seed(0)
            @settings(
                max_examples=examples,
                deadline=None,
                database=None,
                suppress_health_check=list(HealthCheck),
            )
            @given(inputs)
            def run(example):
                with cpu_cap(10):
                    holds(example)

            run()

        return test

    return make


@st.composite
def spliced(draw, samples, pieces=odd_text):
    """One of some valid texts or byte strings, with a few stretches replaced."""
    sample = samples[draw(st.integers(0, len(samples) - 1))]
    for _ in range(draw(st.integers(0, 3))):
        start, piece = draw(st.sampled_from(range(len(sample) + 1))), draw(pieces)
        end = start + draw(st.sampled_from([0, len(piece), 1, 4, 30]))
        sample = sample[:start] + piece + sample[end:]
    return sample


@st.composite
def altered(draw, samples, values=json_values):
    """One of some valid JSON values, with a few of its parts replaced or dropped."""

    def alter(value):
        keys = list(value) if isinstance(value, dict) else []
        keys = range(len(value)) if isinstance(value, list) else keys
        if not keys or draw(st.integers(0, 9)) == 9:
            return draw(values)
        key, copy = draw(st.sampled_from(keys)), value.copy()
        if draw(st.integers(0, 9)) == 9:
            del copy[key]
        else:
            copy[key] = alter(value[key])
        return copy

    sample = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 3))):
        sample = alter(sample)
    return sample


def sentences(words, joint=" ", most=12):
    """Texts made of words that a reader looks for, among odd ones."""
    return st.lists(st.sampled_from(words) | odd_text, max_size=most).map(joint.join)
