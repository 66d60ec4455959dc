"""The searches that a student would write for each puzzle, over rows of text. Each returns a cost or None."""

import heapq
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from typing import Any

Cell = tuple[int, int]
DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def find(rows: list[str], marks: str) -> list[Cell]:
    return [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark in marks]


def breadth_first(start: Hashable, after: Callable[[Any], Iterator[Any]], is_goal: Callable[[Any], bool]) -> int | None:
    queue, seen = deque([(start, 0)]), {start}
    while queue:
        state, moves = queue.popleft()
        for new in after(state):
            if new not in seen:
                if is_goal(new):
                    return moves + 1
                seen.add(new)
                queue.append((new, moves + 1))
    return None


def sokoban(rows: list[str]) -> int | None:
    def after(state: tuple[Cell, frozenset[Cell]]) -> Iterator[Any]:
        (r, c), boxes = state
        for dr, dc in DIRECTIONS:
            to = r + dr, c + dc
            if to in boxes:
                beyond = r + 2 * dr, c + 2 * dc
                if beyond not in walls and beyond not in boxes:
                    yield to, boxes - {to} | {beyond}
            elif to not in walls:
                yield to, boxes

    walls, targets = set(find(rows, "#")), frozenset(find(rows, ".+*"))
    return breadth_first((find(rows, "@+")[0], frozenset(find(rows, "$*"))), after, lambda state: state[1] == targets)


def fewest_pushes(rows: list[str]) -> int | None:
    target, queue, done = find(rows, ".")[0], [(0, find(rows, "@")[0], find(rows, "$")[0])], set()
    while queue:
        pushes, (r, c), box = heapq.heappop(queue)
        if box == target:
            return pushes
        if (r, c, box) not in done:
            done.add((r, c, box))
            for dr, dc in DIRECTIONS:
                if (r + dr, c + dc) == box:
                    if rows[r + 2 * dr][c + 2 * dc] != "#":
                        heapq.heappush(queue, (pushes + 1, box, (r + 2 * dr, c + 2 * dc)))
                elif rows[r + dr][c + dc] != "#" and (r + dr, c + dc, box) not in done:
                    heapq.heappush(queue, (pushes, (r + dr, c + dc), box))
    return None


def ricochet(rows: list[str]) -> int | None:
    def after(robots: tuple[Cell, ...]) -> Iterator[Any]:
        for robot in range(len(robots)):
            for dr, dc in DIRECTIONS:
                r, c = robots[robot]
                while rows[r + dr][c + dc] != "#" and (r + dr, c + dc) not in robots:
                    r, c = r + dr, c + dc
                yield (*robots[:robot], (r, c), *robots[robot + 1 :])

    goal = find(rows, "A")[0]
    return breadth_first((*find(rows, "a"), *find(rows, "o")), after, lambda robots: robots[0] == goal)


def marbles(rows: list[str]) -> int | None:
    def roll(r: int, c: int, dr: int, dc: int) -> tuple[Cell, int]:
        steps = 0
        while rows[r + dr][c + dc] != "#" and rows[r][c] != "A":
            r, c, steps = r + dr, c + dc, steps + 1
        return (r, c), steps

    def after(state: tuple[Cell, Cell]) -> Iterator[Any]:
        for dr, dc in DIRECTIONS:
            (red, red_steps), (blue, blue_steps) = roll(*state[0], dr, dc), roll(*state[1], dr, dc)
            if blue != hole:
                behind = red[0] - dr, red[1] - dc
                yield (red, blue) if red != blue else (behind, blue) if red_steps > blue_steps else (red, behind)

    hole = find(rows, "A")[0]
    return breadth_first((*find(rows, "a"), *find(rows, "o")), after, lambda state: state[0] == hole)


def same_commands(rows: list[str]) -> int | None:
    def after(state: tuple[Cell, Cell]) -> Iterator[Any]:
        (r, c), (y, x) = state
        for dr, dc in DIRECTIONS:
            one = (r + dr, c + dc) if rows[r + dr][c + dc] != "#" else (r, c)
            other = (y + dr, x + dc) if rows[y + dr][x + dc] != "#" else (y, x)
            if one != other:
                yield one, other

    goal = (*find(rows, "A"), *find(rows, "B"))
    return breadth_first((*find(rows, "a"), *find(rows, "b")), after, goal.__eq__)


def eight_puzzle(rows: list[str]) -> int | None:
    def after(tiles: str) -> Iterator[str]:
        for other in beside[tiles.index("0")]:
            yield tiles.replace("0", "_").replace(tiles[other], "0").replace("_", tiles[other])

    beside = [[b for b in range(9) if abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1] for a in range(9)]
    return breadth_first("".join(rows), after, "123456780".__eq__)
