"""What works on a student's own computer works here, or is harmless."""

import pytest

from grader import copy_of, graded, lost
from pokergrade.result import Kind
from pokergrade.runner.calls import call
from pokergrade.runner.program import Case, Program

THREADS = "import queue, time\nfrom threading import *\n"
SPIN = "def spin():\n while not done{}: print(end='\\r'); time.sleep(0.1)\n print('A')\n"
# Each prints `A`, and then `B`.
PROGRAMS = {
    "timer": THREADS + "Timer(9, print, ['B']).start(); Timer(1, print, ['A']).start()",
    "cancelled timer": THREADS
    + "t = Timer(9, print, ['late']); t.start(); input('A'); t.cancel(); print('B')",
    "timer at the last prompt": THREADS + "input('A'); Timer(4, print, 'B').start(); input()",
    "time limit": THREADS
    + "Thread(target=lambda: time.sleep(30) or print('late'), daemon=True).start()\n"
    + "input('A'); print('B')",
    "flag": THREADS
    + SPIN.format("")
    + "done = False; t = Thread(target=spin); t.start()\n"
    + "time.sleep(2); done = True; t.join(); print('B')",
    "event": THREADS
    + SPIN.format(".wait(0.1)")
    + "done = Event(); t = Thread(target=spin); t.start()\n"
    + "Timer(1, done.set).start(); t.join(); print('B')",
    "polled": THREADS
    + "t = Thread(target=print, args='A'); t.start()\nwhile t.is_alive(): pass\nprint('B')",
    "queue": THREADS
    + "q = queue.Queue()\ndef work():\n while True: print(q.get()); q.task_done()\n"
    + "Thread(target=work, daemon=True).start()\nfor x in 'AB': q.put(x); q.join()",
    "pool": "from concurrent.futures import ThreadPoolExecutor\n"
    "with ThreadPoolExecutor() as pool: print(*pool.map(str.upper, 'ab'))",
    "asyncio": "import asyncio\nasync def say(x, wait): await asyncio.sleep(wait); print(x)\n"
    "async def main():\n await asyncio.gather(say('B', 60), say(await asyncio.to_thread(str, 'A'),"
    " 0.1))\nasyncio.run(main())",
    "atexit": "import atexit, sys; atexit.register(print, 'B'); print('A'); sys.exit(0)",
    "clearing": "import os; os.popen('cls').read(); print('A')\nimport subprocess as s\n"
    "s.call('clear', shell=True); s.run(['cmd', '/c', 'cls'], check=True); print('B')",
    "size": "import os, shutil; rows, _ = os.popen('stty size').read().split()\n"
    "assert os.get_terminal_size() == shutil.get_terminal_size() == (80, int(rows)); print('A B')",
    "who": "import getpass, os, pathlib, platform, socket; pathlib.Path.home(); platform.system()\n"
    "assert (os.getlogin(), platform.node()) == (getpass.getuser(), socket.gethostname())\n"
    "getpass.getpass('A'); print('B')",
    "windows": "import ctypes, msvcrt, os, winsound, subprocess; k = ctypes.windll.kernel32\n"
    "k.SetConsoleMode(k.GetStdHandle(-11), 7); os.startfile('x')\n"
    "winsound.PlaySound('x', winsound.SND_ASYNC | winsound.SND_FILENAME); print('A')\n"
    "while not msvcrt.kbhit(): pass\nassert msvcrt.getch() == b'\\r'; print('B')",
    "encodings": "import io, sys; sys.stdout.reconfigure(encoding='utf-8'); print('A')\n"
    "sys.stdout = io.TextIOWrapper(sys.stdout.detach(), 'utf-8')\n"
    "sys.stderr = io.TextIOWrapper(sys.stderr.detach(), 'utf-8'); print('B'); input(); input()",
    "colab": "!pip install cards\n%matplotlib inline\nget_ipython().system('ls')\nimport os\n"
    "from google.colab import drive\nfrom IPython.display import clear_output, display\n"
    "drive.mount('/content/drive'); os.chdir('/content/drive/MyDrive'); clear_output()\n"
    "display('A B')",
    "no notebook": "from IPython import get_ipython\nprint('A', get_ipython() or 'B')",
    "paths": "import os, pathlib; os.mkdir('data'); open('data/a.txt', 'w').write('A')\n"
    "assert os.path.exists('Data\\\\a.txt') and not os.path.exists('data\\\\b.txt')\n"
    "print(pathlib.Path(os.getcwd(), 'data\\\\A.txt').read_text())\n"
    "open('C:/Users/me/b.txt', 'w').write('B'); print(open('C:\\\\Users\\\\me\\\\b.txt').read())",
}


def run(code, student_of, folder):
    (folder / "game.py").write_text(code + "\n")
    student = student_of(folder, "three-card")
    return Program(student, "game.py").run([Case(lines=("",))])[0], student.project.notes


@pytest.mark.parametrize("code", PROGRAMS.values(), ids=PROGRAMS)
def test_a_program_runs_as_it_did_at_home(code, student_of, tmp_path):
    transcript, _ = run(code, student_of, tmp_path)
    assert (transcript.failure, transcript.screen().split()) == (None, ["A", "B"])


def test_threads_that_must_take_turns_are_left_to_a_person(student_of, tmp_path):
    code = "ping, pong = queue.Queue(), queue.Queue()\n"
    code += "Thread(target=lambda: [pong.put(ping.get()), ping.get(), print()]).start()\n"
    transcript, notes = run(
        THREADS + code + "ping.put(1); pong.get(); ping.put(2)", student_of, tmp_path
    )
    assert transcript.failure.kind == "PermissionError"
    assert [note.kind for note in notes] == [Kind.ENVIRONMENT]


def test_stand_ins_serve_functions_too(student_of, tmp_path):
    (tmp_path / "game.py").write_text(
        "import msvcrt, os\nfrom concurrent.futures import ThreadPoolExecutor\n"
        "WIDTH = os.get_terminal_size().columns\n"
        "def classify(*cards): return ThreadPoolExecutor().submit(str, WIDTH).result()\n"
    )
    assert student_of(tmp_path, "three-card").ask([call("classify", 0, 1, 2)]) == ["80"]


def test_a_colab_export_gets_its_marks_and_a_note(tmp_path):
    lines = "!pip install cards\nfrom google.colab import drive\ndrive.mount('/content/drive')\n"
    edit = ("project2.py", "def classify(", lines + "\n\ndef classify(")
    result = graded(copy_of("three_card", tmp_path / "w", edit), "three_card", {"flush", "program"})
    assert lost(result) == set()
    assert ["were skipped" in note.message for note in result.notes] == [True, True]
