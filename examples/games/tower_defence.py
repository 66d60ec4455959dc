"""Tower defence: 200 units cross roads, grass and mud to reach the base, while a tower is built every frame.

Hold a mouse button to choose where. A tower that would block the last route is refused, and flashes red.
It needs pygame-ce: python tower_defence.py [FRAMES]
"""

import itertools
import sys

import numpy as np
import pygame

import gridway as gw

SIDE, ZOOM, UNITS, MAX_TOWERS, RANGE = 256, 3, 200, 400, 3
GATE, BASE = (SIDE // 2, 0), (SIDE // 2, SIDE - 1)
COLOURS = {1: (214, 196, 150), 2: (132, 176, 104), 4: (122, 96, 70)}  # By cost: road, grass and mud.


class Game:
    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        self.costs = np.kron(self.random.choice([2, 2, 4], (SIDE // 16, SIDE // 16)), np.ones((16, 16), int))
        self.costs[24::52] = self.costs[:, 24::52] = 1
        self.grid = gw.Grid(costs=self.costs, moves="octile")
        self.field = self.grid.field(toward=BASE)
        self.units = self.random.integers((SIDE, SIDE // 2), size=(UNITS, 2))
        self.health = np.ones(UNITS)
        self.towers: list[tuple[int, int]] = []
        self.refused: tuple[int, int] | None = None
        self.escaped = self.stopped = 0

    def build(self, cell: tuple[int, int]) -> bool:
        """Build a tower, unless the gate or a unit would then have no route. At the limit, remove the oldest."""
        if cell == BASE or cell in self.towers:
            return False
        is_full = len(self.towers) == MAX_TOWERS
        grid = self.grid.edit(block=cell, clear=self.towers[:is_full])
        field = grid.field(toward=BASE)
        if (field.step(np.vstack([GATE, self.units])) < 0).any():
            self.refused = cell
            return False  # `edit` did not change the old grid, so there is nothing to undo.
        self.grid, self.field, self.towers = grid, field, [*self.towers[is_full:], cell]
        return True

    def march(self) -> None:
        moves_now = self.random.random(UNITS) * self.costs[tuple(self.units.T)] < 1
        self.units[moves_now] = self.field.step(self.units[moves_now])

    def fight(self) -> None:
        distances = np.abs(self.units[:, None] - np.reshape(self.towers, (-1, 2))).max(axis=2, initial=0)
        self.health -= 0.01 * (distances <= RANGE).sum(axis=1)
        has_escaped, is_stopped = (self.units == BASE).all(axis=1), self.health <= 0
        self.escaped, self.stopped = self.escaped + has_escaped.sum(), self.stopped + is_stopped.sum()
        self.units[has_escaped | is_stopped], self.health[has_escaped | is_stopped] = GATE, 1

    def random_cell(self) -> tuple[int, int]:
        return int(self.random.integers(SIDE)), int(self.random.integers(SIDE))


def draw(screen: pygame.Surface, background: pygame.Surface, game: Game) -> None:
    def dot(cell: tuple[int, int], colour: str, radius: int) -> None:
        pygame.draw.circle(screen, colour, ((cell[1] + 0.5) * ZOOM, (cell[0] + 0.5) * ZOOM), radius)  # x, y

    screen.blit(background, (0, 0))
    for cell in game.towers:
        dot(cell, "gray15", 3)
    for cell in game.units.tolist():
        dot(cell, "white", 2)
    dot(GATE, "orange", 8)
    dot(BASE, "dodgerblue", 8)
    if game.refused:
        dot(game.refused, "red", 8)
    pygame.display.set_caption(f"{game.stopped} stopped, {game.escaped} escaped")
    pygame.display.flip()


def play(frames: int | None = None) -> Game:
    game, clock = Game(), pygame.time.Clock()
    screen = pygame.display.set_mode((SIDE * ZOOM, SIDE * ZOOM))
    colours = np.array([COLOURS.get(cost, (0, 0, 0)) for cost in range(5)])[game.costs.T]
    background = pygame.transform.scale_by(pygame.surfarray.make_surface(colours), ZOOM)
    for _ in itertools.islice(itertools.count(), frames):
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            break
        x, y = np.clip(np.array(pygame.mouse.get_pos()) // ZOOM, 0, SIDE - 1).tolist()
        game.refused = None
        game.build((y, x) if pygame.mouse.get_pressed()[0] else game.random_cell())
        game.march()
        game.fight()
        draw(screen, background, game)
        clock.tick(60)
    return game


if __name__ == "__main__":
    play(int(sys.argv[1]) if sys.argv[1:] else None)
