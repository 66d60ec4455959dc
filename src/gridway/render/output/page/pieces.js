// A puzzle's boxes, targets, holes and fatal cells. Its agents are the pieces, and then the boxes.

const { pieces, goals: pieceGoals, holes: hasHoles, targets: boxTargets, fatal: fatalCells, moveEnds } = contents.pieces;

// Draw a closed shape round a cell's centre. With no corners it is a disc.
function stampAt({ slice, x, y }, radius, corners, fill, edge) {
  if (slice !== view.slice || !isOnScreen(x, y, 2 * radius)) return false;
  Object.assign(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: Math.max(0.7, radius / 8) });
  pen.beginPath();
  if (!corners) pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [right, down] of corners ?? []) pen.lineTo(x + right * radius, y + down * radius);
  pen.closePath();
  pen.fill();
  pen.stroke();
  return true;
}

function centreOfCell(cell) {
  const [slice, row, col] = placeOf(cell);
  return { slice, x: screenX(row, col), y: screenY(row) };
}

const BOX_CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const TARGET_CORNERS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const CROSS_CORNERS = [[-1, -1], [1, 1], [0, 0], [1, -1], [-1, 1], [0, 0]];

Object.assign(agentStyle, {
  name: (agent) => (agent < pieces ? `Piece ${agent}` : `Box ${agent - pieces}`),
  clock: (tick) => `Move ${numberText(tick && moveEnds.findIndex((end) => end >= tick) + 1)} of ${numberText(moveEnds.length)}`,
  details: () => "",

  drawBackground(radius) {
    for (const cell of boxTargets) stampAt(centreOfCell(cell), 1.35 * radius, TARGET_CORNERS, palette.TARGET, palette.GREEN);
    fatalCells.forEach((cells, piece) => {
      const [right, down] = BOX_CORNERS[piece % 4].map((side) => side * radius);
      for (const { slice, x, y } of cells.map(centreOfCell)) {
        stampAt({ slice, x: x + right, y: y + down }, radius / 4, CROSS_CORNERS, palette.PAPER, agentColour(piece));
      }
    });
  },

  draw(agent, radius, isGoal) {
    const hasDropped = hasHoles && pieceGoals[agent] && view.time >= arrivals[agent];
    if (agent >= pieces) {
      if (isGoal) return;
      stampAt(agentPosition(agent), 0.85 * radius, BOX_CORNERS, palette.BOX, palette.BOX_EDGE);
      stampAt(agentPosition(agent), 0.75 * radius, CROSS_CORNERS, palette.BOX, palette.BOX_EDGE);
    } else if (isGoal && hasHoles && pieceGoals[agent]) {
      stampAt(agentPosition(agent, makespan), 1.15 * radius, null, hasDropped ? palette.GRID_LINE : palette.INK, agentColour(agent));
    } else if (isGoal ? pieceGoals[agent] : !hasDropped) drawAgent(agent, radius, isGoal);
  },
});
element("show-goals").nextSibling.textContent = " Goals and holes";
