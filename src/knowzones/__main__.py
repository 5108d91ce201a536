"""`python -m knowzones` is the `knowzones` command."""

from knowzones.cli import main

if __name__ == "__main__":
    main(prog_name="knowzones")
