-- Format 1. Records are JSON, and a BLOB is JSON compressed with zlib.

-- What the last finished run was given.
CREATE TABLE course (only INTEGER PRIMARY KEY CHECK (only = 1), record TEXT NOT NULL);

-- The class as that run left it. `enrolment` is a `StudentRecord`.
-- `summary` follows from `automatic` and the adjustments.
CREATE TABLE students (
    student TEXT PRIMARY KEY, enrolment TEXT NOT NULL, automatic BLOB NOT NULL, summary TEXT NOT NULL
);
-- The same for the run under way, which replaces `students` in one transaction.
CREATE TABLE staged (
    student TEXT PRIMARY KEY, enrolment TEXT NOT NULL, automatic BLOB NOT NULL, summary TEXT NOT NULL
);

-- Source code, by its digest.
CREATE TABLE works (digest TEXT PRIMARY KEY, sources BLOB NOT NULL);

-- Unscored findings, by a digest of all that decides them.
CREATE TABLE assessments (key TEXT PRIMARY KEY, reusable INTEGER NOT NULL, found BLOB NOT NULL);

-- Every mark and comment that a person made. No record is ever changed or deleted.
CREATE TABLE adjustments (number INTEGER PRIMARY KEY, student TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX adjustments_by_student ON adjustments (student);

-- The work over which each fix was first laid.
CREATE TABLE fixes (
    student TEXT NOT NULL, fix TEXT NOT NULL, work TEXT NOT NULL, PRIMARY KEY (student, fix)
);
