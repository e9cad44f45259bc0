-- What format 2 adds to format 1. A new gradebook is laid out by both files, in turn.

-- Every version of every deduction. No record is ever changed or deleted.
CREATE TABLE IF NOT EXISTS deductions (number INTEGER PRIMARY KEY, record TEXT NOT NULL);

-- Each student as they were last exported or, before any export, as the previous run left them.
CREATE TABLE IF NOT EXISTS compared (
    student TEXT PRIMARY KEY, enrolment TEXT NOT NULL, summary TEXT NOT NULL, exported INTEGER NOT NULL
);
