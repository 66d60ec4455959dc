"""The arrow blocks the direct route, so the path takes the portal and goes around the swamp."""

import gridway as gw

TEXT = """
S..<..~~E
.####.~~.
..@#@....
"""

legend = gw.Legend(portals="@", portal_cost=0, arrows="^>v<", costs={"~": 5})
path = gw.Maze.parse(TEXT, legend).solve()
print(path)
print(*path.events)
