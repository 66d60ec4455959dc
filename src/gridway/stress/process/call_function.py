"""A script that calls a function in the user's Python file: `call_function.py FILE NAME PARAMETER...`.

It reads a JSON list of argument lists, and prints one result per line. All calls share the process, so that bugs
from state kept between calls appear. Anything that the function prints goes to standard error.
"""

import inspect
import json
import numbers
import os
import sys
import traceback
import types
from collections.abc import Callable


def load(file: str, name: str, parameters: list[str]) -> Callable[..., object]:
    sys.argv, sys.path[0], sys.dont_write_bytecode = [file], os.path.dirname(os.path.abspath(file)), True
    module = sys.modules["__solution__"] = types.ModuleType("__solution__")
    module.__file__ = file
    with open(file, "rb") as source:
        exec(compile(source.read(), file, "exec"), vars(module))
    function: Callable[..., object] | None = getattr(module, name, None)
    if function is None and hasattr(owner := getattr(module, "Solution", None), name):
        function = getattr(owner(), name)  # type: ignore[misc]
    if not callable(function):
        defined = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        raise LookupError(f"the file has no such function; it has {', '.join(defined) or 'none'}")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        raise TypeError(f"it must take the arguments ({', '.join(parameters)})") from None
    return function


def format_result(result: object) -> str:
    """Format a whole number of any type as an int, and anything else so that it does not look like an int."""
    if isinstance(result, bool) or not isinstance(result, numbers.Real):
        return repr(result)
    is_whole = isinstance(result, numbers.Integral) or float(result).is_integer()
    return str(int(result)) if is_whole else repr(result)  # type: ignore[call-overload]


def main() -> None:
    file, name, *parameters = sys.argv[1:]
    calls = json.loads(sys.stdin.read())
    with open(os.dup(1), "w", encoding="utf-8") as results:
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        try:
            function = load(file, name, parameters)
            for arguments in calls:
                print(format_result(function(*arguments)), file=results, flush=True)
        except (Exception, SystemExit) as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_code.co_filename == __file__:
                frames = frames.tb_next
            traceback.print_exception(type(error), error, frames)
            sys.exit(1)


if __name__ == "__main__":
    main()
