"""For each compiled language, how to build a function's file with its harness, and the command that then runs it."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from gridway.base.errors import ArgumentError

_HERE = Path(__file__).parent
_STRINGS_AND_COMMENTS = re.compile(r""""(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'|//[^\n]*|/\*.*?\*/""", re.DOTALL)
_JVM_FLAGS = [
    "-XX:+UseSerialGC",  # With a small heap at first, resident memory follows what is live, not the garbage.
    "-Xms16m",
    "-Xmn8m",
    "-XX:MaxRAMPercentage=75",  # The memory limit is met before the JVM's own.
    "-Xss64m",  # For a depth-first search of the largest maze.
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",  # A JVM that is stopped would leave a file behind.
]


def build_cpp(file: str, name: str, parameters: Sequence[str], folder: Path) -> list[str]:
    code, program = _code(_read(file)), str(folder / "solution.exe")
    is_method = re.search(r"\b(class|struct)\s+Solution\b", code)
    macros = {
        "FUNCTION": f"Solution::{name}" if is_method else name,
        "ARITY": len(parameters),
        "PARAMETERS": f'"({", ".join(parameters)})"',
    }
    words = ["g++", "-std=gnu++2a", "-O2", "-w", *(f"-DGRIDWAY_{key}={value}" for key, value in macros.items())]
    if sys.platform == "win32":
        words.append("-Wl,--stack,67108864")  # Its usual 2 MB is too little for a depth-first search.
    words += ["-include", str(_HERE / "harness.hpp")]
    # Only then, since more headers would clash with names such as `map` and `y1`.
    if not re.search(r"#\s*include", code):
        words += ["-include", str(_HERE / "prelude.hpp")]
    _compile([*words, "-include", file, str(_HERE / "main.cpp"), "-o", program], file, f"./{file}")
    return [program]


def build_java(file: str, name: str, parameters: Sequence[str], folder: Path) -> list[str]:
    source = _read(file)
    code = _code(source)
    classes = re.findall(r"\bclass\s+(\w+)", code)
    public = re.findall(r"^public\s+(?:final\s+)?class\s+(\w+)", code, re.MULTILINE)
    owner = "Solution" if "Solution" in classes or not classes else (public or classes)[0]
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    if not re.search(r"\bimport\b", code):
        place = package.end() if package else 0
        source = f"{source[:place]}import java.util.*; {source[place:]}"
    # javac wants a public class in a file of its name.
    copy, theirs = folder / f"{public[0] if public else owner}.java", folder / "classes"
    copy.write_text(source, encoding="utf-8")
    theirs.mkdir()
    harness = str(_HERE / "GridwayHarness.java")
    javac = ["javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-cp", str(theirs), "-d", str(theirs)]
    _compile([*javac, str(copy), harness], file, str(copy))
    # Their classes stay off the class path, so that each call can load its own.
    (theirs / "GridwayHarness.class").rename(folder / "GridwayHarness.class")
    owner = f"{package[1]}.{owner}" if package else owner
    return ["java", *_JVM_FLAGS, "-cp", str(folder), "GridwayHarness", str(theirs), owner, name, *parameters]


BUILDERS: dict[str, Callable[[str, str, Sequence[str], Path], list[str]]] = {
    **dict.fromkeys([".cpp", ".cc", ".cxx", ".c++"], build_cpp),
    ".java": build_java,
}


def as_words(calls: Sequence[Sequence[object]]) -> str:
    """The input of a harness."""
    words: list[object] = [len(calls)]
    for call in calls:
        for value in call:
            words += [len(value), *value] if isinstance(value, list) else [value]
    return "".join(f"{word}\n" for word in words)


def _read(file: str) -> str:
    try:
        return Path(file).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ArgumentError(f"cannot read {file}: {error.strerror}") from None


def _code(source: str) -> str:
    """The source with its strings and comments blanked out."""
    return _STRINGS_AND_COMMENTS.sub(lambda match: " " * len(match[0]), source)


def _compile(words: list[str], file: str, known_as: str) -> None:
    if not shutil.which(words[0]):
        raise ArgumentError(f"cannot compile {file}: {words[0]} is not installed, or not on the PATH")
    done = subprocess.run(
        words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        error = ArgumentError(f"{words[0]} cannot compile {file}")
        error.add_note((done.stdout + done.stderr).replace(known_as, file))
        raise error
