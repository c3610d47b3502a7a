"""`python -m helpers.cli` is the `regcourse` command."""

from helpers.cli import main

main()
