"""Parses enough of a source file to distinguish a whole program from a function, and to find that function."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridway.base import shell
from gridway.base.errors import ArgumentError

_NOT_CODE = re.compile(
    r'''R"(\w*)\(.*?\)\1"|""".*?"""|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'|//(\\\n|[^\n])*|/\*.*?\*/'''
    r"|^[ \t]*#[ \t]*if[ \t]+0\b.*?^[ \t]*#[ \t]*(endif|else)",
    re.DOTALL | re.MULTILINE,
)
_DIRECTIVE = re.compile(r"^[ \t]*#(\\\n|[^\n])*", re.MULTILINE)
_SCOPE = re.compile(r"\b(?:class|struct|namespace|enum|interface|record)\s+(\w+)[^()=]*$|\b(?:extern|namespace)\s*$")
_SIGNATURE = re.compile(r"\b((?:\w+::)*\w+)\s*\(([^()]*)\)[\w\s,.:>-]*$")
_READS_INPUT = re.compile(
    r"\b(\w*scanf\w*|f?getc(har)?(_unlocked)?|f?gets|f?read|fr?e?open|mmap|File(Reader|InputStream)?)\s*\("
    r"|\b(w?cin(?!\s*\.\s*tie)|stdin|ifstream|System\s*\.\s*in|Files)\b"
)
_PYTHON_INPUT = {"input", "raw_input", "stdin", "open", "fileinput", "read", "read_text"}
_TEXT_TYPE = re.compile(r"\b(char|[sS]tring)\b")
LISTS = {"maps", "rows", "blocked"}  # The parameters of the built-in problems that are lists of strings.


class Definition(NamedTuple):
    """A function that the file defines.

    Attributes:
        owners: The classes and namespaces around it, outermost first.
        parameters: The parameters as they are declared.
        uses: The names in its body.
        fits: Whether it can be called with the problem's arguments.
    """

    name: str
    owners: tuple[str, ...]
    parameters: tuple[str, ...]
    uses: frozenset[str]
    fits: bool


class SourceOutline(NamedTuple):
    """A file's functions, whether it does anything when it is run, and whether it reads any input."""

    functions: list[Definition]
    has_entry: bool
    reads_input: bool

    def function_to_test(self, file: str, parameters: Sequence[str]) -> Definition | None:
        """Return the function to test, or None for a whole program. A `main` that reads no input is ignored."""
        fitting = [each for each in self.functions if each.fits and each.name != "main"] if parameters else []
        if self.has_entry and (self.reads_input or not fitting):
            return None
        if not parameters:
            raise ArgumentError(f"{file} has no main program, and only a built-in problem can call a function")
        named = [each for each in self.functions if each.name == "solution"]
        helpers = {name for each in fitting for name in each.uses if name != each.name}
        choices = (
            [each for each in named if each.fits]
            or named
            or [each for each in fitting if each.name not in helpers]
            or fitting
        )
        if not choices:
            raise ArgumentError(f"{file} has no main program, and no function that takes ({', '.join(parameters)})")
        if len(names := dict.fromkeys(each.name for each in choices)) > 1:
            error = ArgumentError(f"{file} has several functions that could be the solution; choose one")
            for name in names:
                error.add_note(f"  --function {shell.quote(f'{file}:{name}')}")
            raise error
        return choices[0]


def code_of(source: str) -> str:
    """Return C, C++ or Java source with its strings and comments replaced by spaces."""
    return _NOT_CODE.sub(lambda match: re.sub(r".", " ", match[0]), source)


def outline_braces(code: str, parameters: Sequence[str]) -> SourceOutline:
    """Outline C, C++ or Java."""
    functions = list(_definitions(_DIRECTIVE.sub("", code), parameters))
    return SourceOutline(functions, any(each.name == "main" for each in functions), bool(_READS_INPUT.search(code)))


def _definitions(code: str, expected: Sequence[str]) -> Iterator[Definition]:
    owners: list[str] = []
    start, depth, head = 0, 0, ""
    for mark in re.finditer(r"[{};]", code):
        if depth:
            depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
            if depth:
                continue
            if found := _SIGNATURE.search(head):
                declared = tuple(re.findall(r"(?:<[^()]*?>|[^,])+", found[2].strip()))
                fits = len(declared) == len(expected) and all(map(_TEXT_TYPE.search, declared))
                fits = (fits or c_arguments(declared, expected) is not None) and not re.search(
                    r"\b(void|bool(ean)?)\s+$", head[: found.start()]
                )
                uses = frozenset(re.findall(r"(\w+)\s*\(", code[start : mark.start()]))
                *within, name = [*filter(None, owners), *str(found[1]).split("::")]
                yield Definition(name, tuple(within), declared, uses, fits and name not in within)
        elif mark[0] == "{":
            head = code[start : mark.start()].rstrip()[-1000:]
            if scope := _SCOPE.search(re.sub(r"<[^<>]*>", "", head)):
                owners.append(scope[1] or "")
            else:
                depth = 1
        elif mark[0] == "}":
            del owners[-1:]
        start = mark.end()


def c_arguments(declared: Sequence[str], expected: Sequence[str]) -> list[str] | None:
    """Return the arguments that call.c passes to a function that takes C strings, or None if they do not fit.

    A list may be followed by its length, and that by the width of its rows: one number, or one for each row.
    """
    passed, rest = [], list(declared)

    def take(kind: str, pointers: int) -> str:
        fits = rest and re.search(kind, rest[0]) and "<" not in rest[0] and "][" not in rest[0]
        return rest.pop(0) if fits and rest[0].count("*") + rest[0].count("[") == pointers else ""

    number = r"\b(int|long|size_t|unsigned)\b"
    for at, name in enumerate(expected):
        if not (text := take(r"\bchar\b", 1 + (name in LISTS))):
            return None
        if name not in LISTS:
            passed.append(f"gridway_words[{at}][0]")
            continue
        passed.append(f"({'const ' * ('const' in text.partition('*')[0].split())}char**)gridway_words[{at}]")
        if take(number, 0):
            passed.append(f"gridway_counts[{at}]")
            if take(r"\bint\b", 1):
                passed.append(f"gridway_widths[{at}]")
            elif take(number, 0):
                passed.append(f"(gridway_counts[{at}]?gridway_widths[{at}][0]:0)")
    return None if rest else passed


def outline_python(tree: ast.Module, parameters: Sequence[str]) -> SourceOutline:
    functions = []
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == "Solution"]
    scopes: list[ast.Module | ast.ClassDef] = [tree, *classes]
    for scope in scopes:
        for node in scope.body:
            if isinstance(node, ast.FunctionDef) and not node.name.startswith("__"):
                names = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
                names = names[scope is not tree and "staticmethod" not in _names(node) :]
                most = len(parameters) if node.args.vararg else len(names)
                fits = len(names) - len(node.args.defaults) <= len(parameters) <= most
                functions.append(Definition(node.name, (), tuple(names), _names(node), fits))
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    run = [node for node in tree.body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
    readers = _python_readers(tree)
    # Setting a constant or the recursion limit does not make a file a program.
    has_entry = not defined or any(_used(node) & {*defined, *readers, "print", "stdout"} for node in run)
    has_entry |= any("__name__" in _names(node) for node in run)
    return SourceOutline(functions, has_entry, bool(_used(tree) & readers))


def _python_readers(tree: ast.Module) -> set[str]:
    """Return the names that read input, such as `line` after `line = sys.stdin.readline`, but not an `open` list."""
    nodes = list(ast.walk(tree))
    rebound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    readers = _PYTHON_INPUT - rebound - {node.arg for node in nodes if isinstance(node, ast.arg)} | {"stdin"}
    for node in nodes:
        if isinstance(node, ast.Assign) and _names(node.value) & readers:
            readers.update(*map(_names, node.targets))
        elif isinstance(node, ast.alias) and node.name in readers and node.asname:
            readers.add(node.asname)
    return readers


def _used(tree: ast.AST) -> frozenset[str]:
    """Return the names that occur in calls and loops."""
    uses = (node for node in ast.walk(tree) if isinstance(node, ast.Call | ast.For | ast.comprehension | ast.Starred))
    return frozenset().union(*map(_names, uses))


def _names(tree: ast.AST) -> frozenset[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute))
    return frozenset(node.id if isinstance(node, ast.Name) else node.attr for node in nodes)
