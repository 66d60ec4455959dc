"""Compiles a source file in each supported language, and returns the command that runs it."""

import ast
import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from gridway.base import shell
from gridway.base.errors import ArgumentError
from gridway.stress.harnesses.outline import (
    LISTS,
    Definition,
    SourceOutline,
    c_arguments,
    code_of,
    outline_braces,
    outline_python,
)
from gridway.stress.sanitizer import ENVIRONMENT, FLAGS

_HERE = Path(__file__).parent
_JVM_FLAGS = [
    "-XX:+UseSerialGC",  # With a small heap at first, resident memory follows what is live, not the garbage.
    "-Xms16m",
    "-Xmn8m",
    "-XX:MaxRAMPercentage=75",  # So that gridway's memory limit is reached before the JVM's own.
    "-Xss64m",  # For a depth-first search of the largest maze.
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",  # A JVM that is stopped would leave a file behind.
]
# For each language: the variable that names its compiler, the usual compilers, and the flags that judges allow.
_COMPILERS = {
    "c": (
        "CC",
        ["gcc", "cc", "clang"],
        [
            "-std=gnu17",
            "-Wno-implicit-function-declaration",
            "-Wno-implicit-int",
            "-Wno-int-conversion",
            "-Wno-incompatible-pointer-types",
        ],
    ),
    "c++": (
        "CXX",
        ["g++", "c++", "clang++"],
        ["-std=gnu++2a", "-Wno-narrowing", "-Wno-register", "-idirafter", str(_HERE / "include")],
    ),
}


class Build(NamedTuple):
    """How to run a solution.

    Attributes:
        words: The command.
        file: The source file, if there is one.
        function: The function that the command calls, or "" for a whole program.
        sanitized: The command of a second build, with sanitizers.
        manual_command: A command with which the user can build and run the program. `words` names temporary files.
    """

    words: list[str]
    file: str = ""
    function: str = ""
    sanitized: list[str] | None = None
    manual_command: str = ""


class _Request(NamedTuple):
    file: str
    parameters: Sequence[str]
    name: str
    sanitize: bool

    def function_in(self, outline: SourceOutline) -> Definition | None:
        if not self.name:
            return outline.function_to_test(self.file, self.parameters)
        named = sorted((each for each in outline.functions if each.name == self.name), key=lambda each: not each.fits)
        # A macro or an import may define it. If not, the compiler or the harness says so.
        return named[0] if named else Definition(self.name, (), (), frozenset(), fits=False)


def is_source(file: str) -> bool:
    return Path(file).suffix.lower() in _BUILDERS


def is_native(file: str) -> bool:
    return _BUILDERS.get(Path(file).suffix.lower()) is _build_native


def build(file: str, parameters: Sequence[str], name: str = "", *, sanitize: bool = False) -> Build:
    """Build a whole program, or a function that takes `parameters`. Without a `name`, detect which the file has."""
    if not os.path.isfile(file):
        raise ArgumentError(f"cannot {f'call {file}:{name}' if name else 'run the source'}: there is no file {file!r}")
    if not is_source(file) and not name:
        error = ArgumentError(f"{file} is not a C, C++, Java or Python source file")
        error.add_note("Give a compiled program, or any other language, as a command with -c.")
        raise error
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise ArgumentError(f"cannot read {file}: {error.strerror}") from None
    return _BUILDERS.get(Path(file).suffix.lower(), _build_python)(_Request(file, parameters, name, sanitize), source)


def _build_python(request: _Request, source: bytes) -> Build:
    file, name = request.file, request.name
    if not name:
        try:
            with warnings.catch_warnings(action="ignore"):
                outline = outline_python(ast.parse(source), request.parameters)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise ArgumentError(f"Python cannot compile {file}: {error}".replace("<unknown>, ", "")) from None
        if not (function := request.function_in(outline)):
            return Build(
                [sys.executable, _as_operand(file)], file, manual_command=shell.join([shell.PYTHON, _as_operand(file)])
            )
        name = function.name
    caller = str(_HERE.parent / "process" / "call_function.py")
    return Build([sys.executable, caller, file, name, *request.parameters], file, name)


def _build_native(request: _Request, source: bytes) -> Build:
    file, code = request.file, code_of(_decoded(source))
    language = "c" if file.endswith(".c") else "c++"
    function = request.function_in(outline_braces(code, request.parameters))
    variable, usual, lenient = _COMPILERS[language]
    compiler = _compiler(variable, usual)
    # The user's own flags come last, so that they take priority.
    launcher = next((at for at, word in enumerate(compiler) if word.startswith("-")), len(compiler))
    common = [*compiler[:launcher], *lenient, "-O2", "-w", "-DONLINE_JUDGE", *compiler[launcher:]]
    if sys.platform == "win32":
        common.append("-Wl,--stack,67108864")  # Its usual 2 MB is too little for a depth-first search.
    folder = _new_folder()
    inputs = _harnessed(request, function, language, code, folder) if function else [_as_operand(file)]
    inputs = ["-x", language, *inputs, "-lm", "-o"]
    plain, checked = str(folder / "solution.exe"), str(folder / "sanitized.exe")
    checks = [*FLAGS, *(["-include", str(_HERE / "assertions.h")] if language == "c++" else [])]
    with ThreadPoolExecutor() as pool:
        can_sanitize = request.sanitize and shutil.which(compiler[0]) and shutil.which("env")
        second = pool.submit(_run, [*common, *checks, *inputs, checked]) if can_sanitize else None
        _compile([*common, *inputs, plain], file, os.path.abspath(file) if function else file)
    sanitized = ["env", *ENVIRONMENT, checked] if second and not second.result().returncode else None
    debugging = ["-g", "-fsanitize=address,undefined"] if sanitized else []
    debugging += ["-D_GLIBCXX_ASSERTIONS"] * (language == "c++") + ["-DONLINE_JUDGE"] * ("ONLINE_JUDGE" in code)
    manual_command = shell.join([*compiler, *debugging, _as_operand(file), *["-lm"] * (language == "c")])
    manual_command += " && a.exe" if sys.platform == "win32" else " && ./a.out"
    return Build([plain], file, function.name if function else "", sanitized, manual_command)


def _compiler(variable: str, usual: Sequence[str]) -> list[str]:
    try:
        return shell.split(os.environ.get(variable, "")) or [next(filter(shutil.which, usual), usual[0])]
    except ValueError as error:
        raise ArgumentError(f"cannot split {variable} into words: {str(error).lower()}") from None


def _harnessed(request: _Request, function: Definition, language: str, code: str, folder: Path) -> list[str]:
    """Return the compiler arguments for a program that calls the function."""
    expected, name = ", ".join(request.parameters), "::".join([*function.owners, function.name])
    # Add headers only if the file includes none, because they could clash with names such as `map` and `y1`.
    prelude = [] if re.search(r"#\s*include", code) else [_HERE / ("prelude.h" if language == "c" else "prelude.hpp")]
    user_code = os.path.abspath(request.file)
    if (passed := c_arguments(function.parameters, request.parameters)) is not None:
        kinds = "".join("l" if each in LISTS else "s" for each in request.parameters)
        macros = {"KINDS": f'"{kinds}"', "CALL": f"{name}({','.join(passed)})"}
        before, after, other_sources = prelude, _HERE / "call.c", [str(_HERE / "harness.c")]
    elif language == "c++":
        macros = {"FUNCTION": name, "ARITY": str(len(request.parameters)), "PARAMETERS": f'"({expected})"'}
        before, after, other_sources = [_HERE / "harness.hpp", *prelude], _HERE / "main.cpp", []
    else:
        usual = (
            f"const char* {each}[], size_t {each}_len" if each in LISTS else f"const char* {each}"
            for each in request.parameters
        )
        raise ArgumentError(
            f"cannot call {request.file}:{name}: it must be defined like int {name}({', '.join(usual)})"
        )
    # The user's file may have its own main, for trying the function out.
    lines = [
        *(f'#include "{each}"' for each in before),
        "#define main gridway_unused_main",
        f'#include "{user_code}"',
        f'#include "{after}"',
    ]
    joined = folder / "joined.c"
    joined.write_bytes(os.fsencode("\n".join(lines) + "\n"))
    return [*(f"-DGRIDWAY_{key}={value}" for key, value in macros.items()), str(joined), *other_sources]


def _build_java(request: _Request, raw: bytes) -> Build:
    file, source = request.file, _decoded(raw)
    code = code_of(source)
    outline = outline_braces(code, request.parameters)
    function = request.function_in(outline)
    public = [
        found[1]
        for found in re.finditer(r"\bpublic\s+(?:\w+\s+)*?(?:class|enum|interface|record)\s+(\w+)", code)
        if code.count("{", 0, found.start()) == code.count("}", 0, found.start())
    ]
    mains = sorted(
        (each for each in outline.functions if each.name == "main"), key=lambda each: [*each.owners[:1]] != public
    )
    owner = "$".join((function or mains[0]).owners) or "Solution"
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    if not re.search(r"\bimport\b", code):
        place = package.end() if package else 0
        source = f"{source[:place]}import java.util.*; {source[place:]}"
    # javac requires a public class to be in a file of the same name.
    folder = _new_folder()
    copy, user_code = folder / f"{public[0] if public else Path(file).stem}.java", folder / "classes"
    copy.write_text(source, encoding="utf-8", newline="")
    user_code.mkdir()
    javac = ["javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-cp", str(user_code), "-d", str(user_code)]
    _compile([*javac, str(copy), *([str(_HERE / "GridwayHarness.java")] if function else [])], file, str(copy))
    owner = f"{package[1]}.{owner}" if package else owner
    if not function:
        manual_command = shell.join(["java", _as_operand(file)])
        return Build(
            ["java", *_JVM_FLAGS, "-DONLINE_JUDGE=true", "-cp", str(user_code), owner],
            file,
            manual_command=manual_command,
        )
    # The user's classes stay off the class path, so that each call can load a new copy.
    (user_code / "GridwayHarness.class").rename(folder / "GridwayHarness.class")
    harness = ["GridwayHarness", str(user_code), owner, function.name, *request.parameters]
    return Build(["java", *_JVM_FLAGS, "-cp", str(folder), *harness], file, function.name)


_BUILDERS: dict[str, Callable[[_Request, bytes], Build]] = {
    **dict.fromkeys([".c", ".cpp", ".cc", ".cxx", ".c++"], _build_native),
    ".java": _build_java,
    ".py": _build_python,
}


def as_words(calls: Sequence[Sequence[object]]) -> str:
    """Format the arguments of the calls as the input of a C, C++ or Java harness."""
    words: list[object] = [len(calls)]
    for call in calls:
        for value in call:
            words += [len(value), *value] if isinstance(value, list) else [value]
    return "".join(f"{word}\n" for word in words)


def _decoded(source: bytes) -> str:
    return source.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def _as_operand(file: str) -> str:
    """Return the file name in a form that cannot be mistaken for a flag."""
    return os.path.join(os.curdir, file) if file.startswith(("-", "@")) else file


def _new_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="gridway-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _run(words: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
    )


def _compile(words: list[str], file: str, known_as: str) -> None:
    if not shutil.which(words[0]):
        raise ArgumentError(f"cannot compile {file}: {words[0]} is not installed, or not on the PATH")
    done = _run(words)
    if done.returncode:
        error = ArgumentError(f"{words[0]} cannot compile {file}")
        output = re.sub(r"(?m)^(In file included| +) from .*joined\.c:.*\n", "", done.stdout + done.stderr)
        error.add_note(output.replace(known_as, file))
        raise error
