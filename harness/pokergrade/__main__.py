"""Lets `python -m pokergrade` stand for the command."""

from pokergrade.cli import main

if __name__ == "__main__":
    main()
