"""The searches that a user would write in plain Python. Each returns the cost and the whole route."""

import heapq
from collections import deque
from collections.abc import Hashable
from typing import Any

Cell = tuple[int, int]
Answer = tuple[float, list[Cell]]
DIRECTIONS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def _find(rows: list[str], mark: str) -> Cell:
    return next((row, text.index(mark)) for row, text in enumerate(rows) if mark in text)


def _route(parents: dict[Any, Any], state: Hashable) -> list[Cell]:
    states: list[Any] = [state]
    while parents[states[-1]] is not None:
        states.append(parents[states[-1]])
    return [(row, col) for row, col, _ in reversed(states)]


def with_keys(rows: list[str], keys: str) -> Answer:
    bits = {key: 1 << bit for bit, key in enumerate(keys)}
    doors = {key.upper(): bit for key, bit in bits.items()}
    height, width, start = len(rows), len(rows[0]), (*_find(rows, "@"), 0)
    parents: dict[Any, Any] = {start: None}
    queue = deque([start])
    while queue:
        row, col, held = state = queue.popleft()
        if rows[row][col] == ">":
            route = _route(parents, state)
            return len(route) - 1, route
        for down, right in DIRECTIONS:
            r, c = row + down, col + right
            if 0 <= r < height and 0 <= c < width and (mark := rows[r][c]) != "#":
                if mark in doors and not held & doors[mark]:
                    continue
                after = (r, c, held | bits[mark] if mark in bits else held)
                if after not in parents:
                    parents[after] = state
                    queue.append(after)
    return float("inf"), []


def with_breaks(rows: list[str], breaks: int) -> Answer:
    height, width, start = len(rows), len(rows[0]), (*_find(rows, "@"), 0)
    parents: dict[Any, Any] = {start: None}
    queue = deque([start])
    while queue:
        row, col, broken = state = queue.popleft()
        if rows[row][col] == ">":
            route = _route(parents, state)
            return len(route) - 1, route
        for down, right in DIRECTIONS:
            r, c = row + down, col + right
            if 0 <= r < height and 0 <= c < width:
                after = (r, c, broken + (rows[r][c] == "#"))
                if after[2] <= breaks and after not in parents:
                    parents[after] = state
                    queue.append(after)
    return float("inf"), []


def with_turns(rows: list[str], turn_cost: int) -> Answer:
    height, width = len(rows), len(rows[0])
    costs = {(*_find(rows, "@"), heading): 0 for heading in range(4)}
    parents: dict[Any, Any] = dict.fromkeys(costs)
    heap = [(0, state) for state in costs]
    while heap:
        cost, state = heapq.heappop(heap)
        row, col, heading = state
        if cost > costs[state]:
            continue
        if rows[row][col] == ">":
            return cost, _route(parents, state)
        for direction, (down, right) in enumerate(DIRECTIONS):
            r, c = row + down, col + right
            if 0 <= r < height and 0 <= c < width and rows[r][c] != "#":
                after, total = (r, c, direction), cost + 1 + turn_cost * (0, 1, 2, 1)[direction - heading]
                if after not in costs or total < costs[after]:
                    costs[after], parents[after] = total, state
                    heapq.heappush(heap, (total, after))
    return float("inf"), []
