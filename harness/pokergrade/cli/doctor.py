"""`pokergrade doctor`."""

import platform

import typer

from pokergrade.errors import MissingCompiler


def doctor() -> None:
    """Say what protection this machine gives. Exits with 1 if it cannot sandbox student code."""
    from pokergrade.grading.probe import probe
    from pokergrade.runner.cpp.compiler import find_compiler
    from pokergrade.sandbox import protections, sandbox_available

    print(f"Python {platform.python_version()} on {platform.system()} {platform.release()}\n")
    for protection in protections():
        state = f"MISSING. {protection.lack}" if protection.lack else "available"
        print(f"{protection.name}, which guards {protection.guards}: {state}")
    try:
        print(f"C++ compiler: {find_compiler(None).name}")
    except MissingCompiler as error:
        print(f"C++ compiler: none, so only Python can be graded. {error}")
    print("\nA trial run:")
    attempts = probe(sandboxed=sandbox_available())
    for attempt, stopped in attempts.items():
        print(f"  {'stopped' if stopped else 'ALLOWED'}  {attempt}")
    if sandbox_available() and all(attempts.values()):
        print("\nStudent code is sandboxed here.")
        return
    print(
        "\nStudent code is NOT sandboxed here. `check` still runs, and `grade` needs --no-sandbox."
    )
    raise typer.Exit(1)
