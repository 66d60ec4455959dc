"""A breadth-first search with a bug. To find it, run: gridway stress runner examples/contests/buggy_bfs.py"""

from collections import deque


def solution(rows):
    height, width = len(rows), len(rows[0])
    start = divmod("".join(rows).index("S"), width)
    steps = {start: 0}
    queue = deque([start])
    while queue:
        row, col = queue.popleft()
        if rows[row][col] == "E":
            return steps[row, col]
        for r, c in (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1):
            inside = 0 <= r < height and 0 <= c < height
            if inside and rows[r][c] != "#" and (r, c) not in steps:
                steps[r, c] = steps[row, col] + 1
                queue.append((r, c))
    return -1
