"""Splitting and quoting commands by the rules of this system's shell: POSIX, or the Windows Command Prompt."""

import sys

if sys.platform == "win32":
    import mslex
    from mslex import join as join
    from mslex import quote as quote

    END_OF_INPUT = "Ctrl-Z and Enter"
    PYTHON = "python"

    def split(command: str) -> list[str]:
        return mslex.split(command, like_cmd=False, ucrt=True)
else:
    from shlex import join as join
    from shlex import quote as quote
    from shlex import split as split

    END_OF_INPUT = "Ctrl-D"
    PYTHON = "python3"
