"""Fetch the keys that the doors need. Then lock a key behind its own door, and ask what is wrong."""

import gridway as gw

TEXT = """
a..#b.A..
.#.#####.
.#..S....
.#####B##
...#E....
"""

maze = gw.Maze.parse(TEXT, gw.Legend(keys="ab", doors="AB"))
path = maze.solve()
print(path.steps, "steps")
for event in path.events:
    print(f"step {event.step}: {event.kind} {event.name}")
print(maze.replace(keys=maze.keys | {"b": (4, 8)}).why_unsolvable())
