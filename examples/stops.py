"""Visit 1 and then either 2 on the way out. The nearer 2 is not the better one."""

import gridway as gw

TEXT = """
S...#...2.
.##.#.###.
2.1...#...
.####.#.#E
"""

path = gw.Maze.parse(TEXT, gw.Legend(via="12")).solve()
print(path.steps, "steps")
for event in path.events:
    print(f"step {event.step}: stop {event.name} at {event.cell}")
