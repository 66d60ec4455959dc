"""`python -m gridway` is the `gridway` command."""

from gridway.cli.app import main

if __name__ == "__main__":
    main()
