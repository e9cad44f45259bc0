"""Classroom 50 runs this in the student's checkout. It grades with the files that lie beside it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
# Without -I, a student's `random.py` would be imported in place of Python's.
FLAGS = ("-I", "-X", "utf8")


def main() -> int:
    """Install pokergrade away from the checkout, and run it."""
    settings = json.loads((BUNDLE / "pokergrade.json").read_text(encoding="utf-8"))
    # The student may have committed anything under the names of the results.
    for path in (Path("result.json"), Path("release-body.md")):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
        install = ["install", "--quiet", BUNDLE / settings["wheel"], *settings["packages"]]
        subprocess.run([sys.executable, *FLAGS, "-m", "venv", folder], cwd=folder, check=True)
        subprocess.run([python, *FLAGS, "-m", "pip", *install], cwd=folder, check=True)
        rubric = BUNDLE / "rubric" / "rubric.yaml"
        arguments = [rubric, settings["language"], str(settings["seconds"])]
        return subprocess.run(
            [python, *FLAGS, "-m", "pokergrade.platforms.hosted.classroom50", *arguments],
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        ).returncode


if __name__ == "__main__":
    sys.exit(main())
