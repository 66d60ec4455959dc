"""Solutions as students write them: `solve.py PROBLEM [FAULT]`. With no fault named, each is correct."""

import sys

FAULT = None
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
kept = set()


def neighbours(rows, cell, walls, moves):
    height, width = len(rows), len(rows[0])
    if FAULT == "rows-for-columns":
        height, width = width, height
    for down, right in moves[:-1] if FAULT == "missing-move" else moves:
        row, col = cell[0] + down, cell[1] + right
        if FAULT == "wraps":
            row, col = row % height, col % width
        if 0 <= row < height and 0 <= col < width and (FAULT == "lands-on-obstacles" or rows[row][col] not in walls):
            yield row, col


def breadth_first(rows, start, goal, walls, moves, seen):
    seen.add(start)
    queue = [(start, 0)]
    for cell, steps in queue:
        if cell == goal:
            return min(steps, 99) if FAULT == "capped-at-99" else steps
        if FAULT == "six-moves-at-most" and steps == 6:
            break
        for near in neighbours(rows, cell, walls, moves):
            if near not in seen:
                seen.add(near)
                queue.append((near, steps + 1))
    return -1


def first_route(rows, cell, goal, walls, moves, seen):
    if cell == goal:
        return 0
    seen.add(cell)
    for near in neighbours(rows, cell, walls, moves):
        if near not in seen and (steps := first_route(rows, near, goal, walls, moves, seen)) >= 0:
            return steps + 1
    return -1


def ring_by_ring(rows, start, goal, walls, moves, seen):
    def spread(ring, steps):
        if goal in ring or not ring:
            return steps if ring else -1
        seen.update(ring)
        return spread({near for cell in ring for near in neighbours(rows, cell, walls, moves)} - seen, steps + 1)

    return spread({start}, 0)


def leg(rows, start, goal, walls, moves=STEPS):
    search = {"first-route": first_route, "deep-recursion": ring_by_ring}.get(FAULT, breadth_first)
    return search(
        rows, start, goal, walls, moves, kept if FAULT in ("kept-between-legs", "kept-between-cases") else set()
    )


def find(rows, mark):
    return next((row, line.index(mark)) for row, line in enumerate(rows) if mark in line)


def runner(rows):
    return leg(rows, find(rows, "S"), find(rows, "E"), "#")


def lever(maps):
    if FAULT == "kept-between-legs":
        kept.clear()
    there = leg(maps, find(maps, "S"), find(maps, "L"), "XE" if FAULT == "exit-is-a-wall" else "X")
    back = leg(maps, find(maps, "L"), find(maps, "E"), "X")
    if FAULT == "adds-minus-one":
        return -1 if there < 0 else there + back
    return -1 if min(there, back) < 0 else there + back


def knight(start, goal, blocked):
    rows = ["".join("#" if file + rank in blocked else "." for file in "abcdefgh") for rank in "12345678"]
    start, goal = ((int(rank) - 1, ord(file) - ord("a")) for file, rank in (start, goal))
    return leg(rows, start, goal, "#", JUMPS)


def boards(words):
    for count in map(int, words):
        if count >= 0:
            *blocked, start, goal = (next(words) for _ in range(count + 2))
            yield knight(start, goal, blocked)


def answers(problem, text):
    words = iter(text.split())
    if problem == "runner":
        for _ in range(int(next(words))):
            height, _ = int(next(words)), next(words)
            yield runner([next(words) for _ in range(height)])
    elif problem == "lever":
        yield from (lever(maze.split()) for maze in ([text] if FAULT == "one-maze" else text.split("\n\n")))
    elif problem == "knight":
        yield from boards(words)
    else:
        for number, moves in enumerate(boards(words), 1):
            yield f"Board {number}: {moves} moves" if moves >= 0 else f"Board {number}: not reachable"


if __name__ == "__main__":
    FAULT = sys.argv[2] if len(sys.argv) > 2 else None
    for answer in answers(sys.argv[1], sys.stdin.read()):
        print(answer)
