"""The rules of `Pieces`, a step at a time, and Dijkstra's search over them. It shares no code with gridway."""

import heapq
import itertools
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class Game:
    ahead: dict  # By cell and offset, the cell that an allowed move leads to.
    offsets: list
    starts: list
    goals: list
    together: bool
    slide: bool
    holes: bool
    fatal: list
    boxes: list
    targets: list
    push_cost: float

    def has_dropped(self, pieces, piece):
        return self.holes and pieces[piece] == self.goals[piece]

    def play(self, pieces, boxes, mover, offset):
        """The pieces, boxes and number of pushes after a move, or None if it is forbidden."""
        pieces, boxes, pushes, seen = list(pieces), list(boxes), 0, set()
        waiting = list(range(len(pieces))) if mover is None else [mover]
        while (position := (*pieces, *boxes, len(waiting))) not in seen:
            seen.add(position)
            standing = [cell for piece, cell in enumerate(pieces) if not self.has_dropped(pieces, piece)]
            for piece in waiting:
                to = self.ahead.get((pieces[piece], offset))
                beyond = self.ahead.get((to, offset))
                is_stuck = to in boxes and beyond in (None, *standing, *boxes)
                if not (self.has_dropped(pieces, piece) or to is None or to in standing or is_stuck):
                    break
            else:
                return tuple(pieces), tuple(boxes), pushes
            others = (other for other, goal in enumerate(self.goals) if other != piece and goal == to)
            if to in self.fatal[piece] or (self.holes and any(pieces[other] != to for other in others)):
                return None
            if to in boxes:
                boxes[boxes.index(to)], pushes = beyond, pushes + 1
            pieces[piece] = to
            waiting.remove(piece)
            waiting += [piece] * self.slide
        return None

    def is_solved(self, pieces, boxes):
        are_on_goals = all(goal in (None, cell) for goal, cell in zip(self.goals, pieces, strict=True))
        return are_on_goals and set(self.targets) <= set(boxes)

    def least_cost(self):
        queue, done = [(0, tuple(self.starts), tuple(sorted(self.boxes)))], set()
        movers = [None] if self.together else range(len(self.starts))
        push_cost = Fraction(self.push_cost)
        while queue:
            total, pieces, boxes = heapq.heappop(queue)
            if self.is_solved(pieces, boxes):
                return total / push_cost.denominator
            if (pieces, boxes) not in done:
                done.add((pieces, boxes))
                for mover, offset in itertools.product(movers, self.offsets):
                    if after := self.play(pieces, boxes, mover, offset):
                        cost = push_cost.denominator + after[2] * push_cost.numerator
                        heapq.heappush(queue, (total + cost, after[0], tuple(sorted(after[1]))))
        return None

    def walk(self, found):
        """Play a solution's moves, check its arrays, and return its cost."""
        pieces, boxes, pushes = tuple(self.starts), tuple(self.boxes), 0
        assert found.cells.shape == (len(pieces), len(found.moves) + 1, len(pieces[0]))
        assert found.boxes.shape == (len(boxes), *found.cells.shape[1:])
        for time, move in enumerate([None, *found.moves]):
            if move:
                assert (move[0] is None) == self.together
                pieces, boxes, more = self.play(pieces, boxes, *move)
                pushes += more
            assert tuple(map(tuple, found.cells[:, time].tolist())) == pieces
            assert tuple(map(tuple, found.boxes[:, time].tolist())) == boxes
        assert self.is_solved(pieces, boxes)
        return len(found.moves) + pushes * self.push_cost
