"""The `gridway` command, and `python -m gridway`."""

import sys

from gridway.cli.messages import guarded, tolerate_narrow_encodings


def main() -> None:
    """Run the command line.

    Typer takes longer to load than a contest's input takes to answer, so a `judge` with no option goes round it.
    """
    match sys.argv[1:]:
        case ["judge", *words] if 1 <= len(words) <= 2 and not any(map(_is_option, words)):
            from gridway.cli.answers import print_answers

            tolerate_narrow_encodings()
            guarded(print_answers)(*words)
        case _:
            from gridway.cli import app

            app.main()


def _is_option(word: str) -> bool:
    return word.startswith("-") and word != "-"


if __name__ == "__main__":
    main()
