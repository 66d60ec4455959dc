"""Distinguishing a whole program from a function."""

import ast

import pytest

from gridway.base.errors import ArgumentError
from gridway.stress.harnesses.outline import code_of, outline_braces, outline_python

MAPS = ("maps",)
C_FUNCTION = "int solution(const char* maps[], size_t maps_len) { return 0; }\n"
PYTHON_FUNCTION = "def solution(maps):\n    open = [0]\n    return open.pop()\n"


def chosen(source, *, is_python=False):
    outline = outline_python(ast.parse(source), MAPS) if is_python else outline_braces(code_of(source), MAPS)
    function = outline.function_to_test("file", MAPS)
    return function and ".".join([*function.owners, function.name])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (C_FUNCTION + '/* int main() { scanf("%d"); } */ // int main() { getchar(); }', "solution"),
        (
            C_FUNCTION + 'char *a = "\\" int main() { getchar(); }", *b = R"x(\nint main() { getchar(); })x";',
            "solution",
        ),
        (C_FUNCTION + "#if 0\nint main() { getchar(); }\n#endif", "solution"),
        (C_FUNCTION + "int main() { int read = 0; cin.tie(0); return solution(0, read); }", "solution"),
        (C_FUNCTION + "char brace = '{', quote = '\"'; signed main(void) { getchar(); }", None),
        ('#define READ(n) scanf("%d", &n)\n' + C_FUNCTION + "main() { READ(n); }", None),
        ('int main() { puts("1"); }', None),
        ("int shortest(char** grid, int gridSize, int* gridColSize) {}", "shortest"),
        ("int bfs(vector<string>& g) {} int escape(vector<string> g) { return bfs(g); }", "escape"),
        ("struct Map { Map(vector<string> g) {} }; void show(vector<string> g) {} int go(vector<string> g) {}", "go"),
        (
            "class Solution { int solution(vector<string>); }; int Solution::solution(vector<string> g) {}",
            "Solution.solution",
        ),
        (
            "class Cell { int r; } public class Maze<T> { int escape(List<String> g) throws Exception {} }",
            "Maze.escape",
        ),
        ("class A { int solution(String[] g) {} static void main(String[] a) { new Scanner(System.in); } }", None),
        ("class A { int solution(String[] g) {} static void main(String[] a) { solution(a); } }", "A.solution"),
    ],
)
def test_c_and_java(source, expected):
    assert chosen(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (PYTHON_FUNCTION, "solution"),
        ("import sys\nsys.setrecursionlimit(9999)\ninput = sys.stdin.readline\n" + PYTHON_FUNCTION, "solution"),
        (PYTHON_FUNCTION + "if __name__ == '__main__':\n    print(solution(['SLE']))  # input()", "solution"),
        (PYTHON_FUNCTION + "if __name__ == '__main__':\n    print(solution([input()]))", None),
        ("input = sys.stdin.readline\n" + PYTHON_FUNCTION + "def main():\n    input()\nmain()", None),
        ("from sys import stdin as lines\n" + PYTHON_FUNCTION + "for line in lines:\n    solution(line)", None),
        ("class Solution:\n    def escape(self, grid): ...\n    def step(self, r, c): ...", "escape"),
        ("print(1)", None),
    ],
)
def test_python(source, expected):
    assert chosen(source, is_python=True) == expected


def test_several_functions_are_a_question():
    with pytest.raises(ArgumentError, match="several") as caught:
        chosen("def slow(maps): ...\ndef fast(maps): ...", is_python=True)
    assert caught.value.__notes__ == ["  --function file:slow", "  --function file:fast"]


def test_no_function_fits():
    with pytest.raises(ArgumentError, match=r"no main program, and no function that takes \(maps\)"):
        chosen("int add(int a, int b) {}")
