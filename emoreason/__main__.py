"""Lets ``python -m emoreason`` stand in for the ``emoreason`` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
