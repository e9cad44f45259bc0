"""How much one student may hand in."""

from dataclasses import dataclass

MB = 1024 * 1024

# Past one of these, the submission is refused.
MAX_ENTRIES = 50_000
"""Names looked at. An archive's litter counts, so there is room for a virtual environment."""
MAX_FILES = 2_000
"""Files, litter aside."""
MAX_SOURCES = 200
MAX_CODE_BYTES = 8 * MB
MAX_ARCHIVES = 20
MAX_UNPACKED_BYTES = 256 * MB
"""All archives together, each counted both packed and, for a compressed tar, unpacked.

It also bounds the files in them, litter aside.
"""
MAX_TAR_HEADER_BYTES = 1 * MB
"""All that describes one member, such as a long name or extended attributes."""
MAX_TAR_INDEX_BYTES = 32 * MB
MAX_TAR_GLOBAL_KEYS = 20
"""Keys of global headers, which are copied for every member. Git writes one."""

# Past one of these, only that file or folder is left out.
MAX_SOURCE_BYTES = 1 * MB
MAX_NOTEBOOK_BYTES = 100 * MB
"""With its outputs and pictures. What was typed in it counts as a source."""
MAX_NOTEBOOK_VALUES = 5_000_000
"""Of its JSON, where two bytes can take sixty in memory."""
MAX_CELLS = 2_000
MAX_NOTEBOOK_LINES = 10_000
MAX_ARCHIVE_BYTES = 100 * MB
MAX_ARCHIVE_DEPTH = 4
MAX_FOLDER_DEPTH = 32
MAX_DATA_FILE_BYTES = 8 * MB
MAX_DATA_BYTES = 16 * MB
MAX_OTHER_FILE_BYTES = MB // 4
"""For a file that shows no sign of being data, such as a report. Each is copied for every run."""
MAX_OTHER_BYTES = 2 * MB

# Past one of these, a name is shortened. They leave room for the path of a scratch folder.
MAX_NAME_BYTES = 200
MAX_PATH_BYTES = 600


class OverLimit(Exception):
    """The submission is too big to read. The message says what it holds too much of."""


@dataclass
class Allowance:
    """What is left of one limit."""

    left: int
    excess: str

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise OverLimit(self.excess)


class Budget:
    """The allowances of one submission, shared by all the archives in it."""

    def __init__(self) -> None:
        self.entries = Allowance(MAX_ENTRIES, f"more than {MAX_ENTRIES:,} files and folders")
        self.files = Allowance(MAX_FILES, f"more than {MAX_FILES:,} files")
        self.sources = Allowance(MAX_SOURCES, f"more than {MAX_SOURCES} files of code")
        self.code = Allowance(MAX_CODE_BYTES, f"more than {MAX_CODE_BYTES // MB} MB of code")
        self.archives = Allowance(MAX_ARCHIVES, f"more than {MAX_ARCHIVES} archives")
        too_much = f"more than {MAX_UNPACKED_BYTES // MB} MB once unpacked"
        self.unpacked = Allowance(MAX_UNPACKED_BYTES, too_much)
        self.members = Allowance(MAX_UNPACKED_BYTES, too_much)
