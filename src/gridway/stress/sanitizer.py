"""Compiler flags for AddressSanitizer and UndefinedBehaviorSanitizer, and a parser for their reports."""

import os
import re
from typing import NamedTuple

# The disabled checks report harmless code, such as an array of length 0 that is never read.
FLAGS = [
    "-O0",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize=alignment,vla-bound,nonnull-attribute,shift-base,vptr,pointer-overflow",
    "-fno-sanitize-recover=bounds",
]
ENVIRONMENT = [
    "ASAN_OPTIONS=detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_stack_use_after_return=0"
    ":allocator_may_return_null=1:handle_abort=1:print_legend=0:color=never",
    "UBSAN_OPTIONS=print_stacktrace=1:color=never",
]
MAX_FRAMES = 4

_START = re.compile(
    r"^.*?(?:ERROR: AddressSanitizer: (?P<address>(?:attempting )?[\w-]+)"
    r"|: runtime error: (?P<undefined>.*)"
    r"|(?:/include/|/c\+\+/).*?(?P<assertion>(?:Assertion '|_LIBCPP_ASSERT '|assertion ).* failed.*))",
    re.MULTILINE,
)
_PLACE = re.compile(r"(?P<file>.+?):(?P<line>\d+)(?::\d+)?: runtime error")
_FRAME = re.compile(
    r" *#(?P<depth>\d+) 0x\w+ +"
    r"(?:in (?P<function>[^\s(<]+)(?:.*[)>](?: const)?)? (?P<file>[^()]+?):(?P<line>\d+)(?::\d+)?$)?"
)
_LIBRARY_FILE = re.compile(r"sanitizer|compiler-rt|sysdeps/|csu/|nptl/|stdlib/|/include/|libstdc\+\+|stress/harnesses/")
_DETAIL = re.compile(r"^(READ|WRITE) of size \d+|is located \d+ bytes .*|'\w+'.* <== Memory access .*", re.MULTILINE)
_MEMORY_KINDS = re.compile(
    r"index-out-of-bounds|empty-container|.*(buffer|container)-(over|under)flow|.*use-after-.*|double-free"
)


class Finding(NamedTuple):
    """One error that a sanitizer reported.

    Attributes:
        kind: `index-out-of-bounds`, `empty-container`, `undefined-behavior`, or AddressSanitizer's own name, such as
            `heap-buffer-overflow`, `stack-overflow` or `SEGV`.
        message: The same in a few words, such as "index 20 out of bounds for type 'char [20]'".
        file: The first file in the stack that is the user's own. It and `line` are None without debug information.
        subscript: The index, if the report names one.
        text: The report, shortened to its message, the user's first frames, and the object that was overrun.
    """

    kind: str
    message: str
    file: str | None
    line: int | None
    subscript: int | None
    text: str

    @property
    def is_memory_error(self) -> bool:
        """True if this is certainly an access outside an object, which a correct solution never makes."""
        return bool(_MEMORY_KINDS.fullmatch(self.kind))

    @property
    def summary(self) -> str:
        return f"{self.message} at {self.file}:{self.line}" if self.file else self.message


def read_report(errors: str) -> tuple[str, Finding | None]:
    """Split standard error into the program's own text and one finding: the first memory error, or else the first
    report.
    """
    if not any(sign in errors for sign in ("AddressSanitizer", ": runtime error: ")):
        return errors, None
    starts = list(_START.finditer(errors))
    findings = [_finding(start, errors[start.start() :]) for start in starts[:50]]
    if not findings:
        return errors, None
    own = re.sub(r"(?m)^(={20,}|AddressSanitizer:DEADLYSIGNAL)\n", "", errors[: starts[0].start()])
    return own, next((each for each in findings if each.is_memory_error), findings[0])


def _finding(start: re.Match[str], report: str) -> Finding:
    details, index = [], None
    if start["address"]:
        kind = message = start["address"].removeprefix("attempting ")
        heading = f"AddressSanitizer: {kind}"
        details = [re.sub(r" ?[(\[]0x[\w,]+\)", "", found[0]).removeprefix("is ") for found in _DETAIL.finditer(report)]
    elif message := start["undefined"]:
        named = re.match(r"index (-?\d+) out of bounds", message)
        kind, index = ("index-out-of-bounds", int(named[1])) if named else ("undefined-behavior", None)
        if index is not None and index >= 2**63:  # An unsigned index that went below 0.
            index -= 2**64
        heading = f"runtime error: {message}"
    else:
        heading = start["assertion"]
        if "empty" in heading:
            kind, message = "empty-container", "access to an empty container"
        elif re.search(r"size\(\)|out.of.bounds", heading):
            kind, message = "index-out-of-bounds", "index out of bounds"
        else:
            kind, message = "undefined-behavior", heading
    frames = _own_frames(report, is_next_line=bool(start["undefined"]))
    if not frames and (place := _PLACE.match(report)):
        frames = [(_shortened(place["file"]), int(place["line"]), "")]
    file, line = frames[0][:2] if frames else (None, None)
    lines = [f"{file}:{line}: {heading}" if file else heading]
    lines += [f"    in {function} {where}:{number}" for where, number, function in frames if function]
    return Finding(kind, message, file, line, index, "".join(f"{each}\n" for each in (*lines, *details[:2])))


def _own_frames(report: str, *, is_next_line: bool) -> list[tuple[str, int, str]]:
    """Return the file, line and function of the user's first frames in the report's first stack trace."""
    frames: list[tuple[str, int, str]] = []
    has_begun = is_next_line
    for line in report.splitlines()[1:]:
        if not (frame := _FRAME.match(line)):
            if has_begun:
                break
            continue
        has_begun = True
        if frame["file"] and not _LIBRARY_FILE.search(_shortened(frame["file"])):
            frames.append((_shortened(frame["file"]), int(frame["line"]), frame["function"]))
    return list(dict.fromkeys(frames))[:MAX_FRAMES]


def _shortened(file: str) -> str:
    return os.path.normpath(file).removeprefix(os.getcwd() + os.sep)
