// Draws routes, marks and the selected cell over the cells.

const NUMBERED_FROM = 20; // Pixels per cell.
const PINNED = palette.BLUE;
const reach = in3d(contents.reach, 0);
const lineWidth = () => clamp(view.size * (contents.jumps && !linePlaces ? 0.07 : 0.2), 2, 9);

const legColour = (leg) => palette.LEGS[leg % palette.LEGS.length];
const noSteps = () => ({ lines: new Path2D(), arcs: new Path2D(), dots: new Path2D() });

// Lines for the steps within this slice, arcs for portals, and dots where the route changes slice.
function traceSteps(cells, first, last, aside = 0, places = null) {
  const placeAt = (step) =>
    places ? [placeOf(cells[step])[0], places[2 * step], places[2 * step + 1]] : placeOf(cells[step]);
  const traced = noSteps();
  let [penX, penY, isDown] = [0, 0, false];
  let from = placeAt(first);
  for (let step = first + 1; step <= last; step++) {
    const [before, to] = [from, placeAt(step)];
    from = to;
    const x0 = screenX(before[1], before[2]) + aside, y0 = screenY(before[1]) + aside;
    const x1 = screenX(to[1], to[2]) + aside, y1 = screenY(to[1]) + aside;
    const isNear = isOnScreen(x0, y0, Math.abs(x1 - x0) + Math.abs(y1 - y0) + 2 * view.size);
    const wasDown = isDown;
    isDown = false;
    if (!isNear) continue;
    if (before[0] !== view.slice || to[0] !== view.slice) {
      if (before[0] === view.slice) traceDot(traced.dots, x0, y0);
      if (to[0] === view.slice) traceDot(traced.dots, x1, y1);
    } else if (!places && portals.size && portals.has(portalKey(cells[step - 1], cells[step]))) {
      traced.arcs.moveTo(x0, y0);
      traced.arcs.quadraticCurveTo((x0 + x1) / 2 + (y1 - y0) / 5, (y0 + y1) / 2 - (x1 - x0) / 5, x1, y1);
    } else if (lapOf(before, to, 1) || lapOf(before, to, 2)) {
      // Half of the step leaves by one edge, and half arrives by the other.
      const right = (x1 - x0 - lapOf(before, to, 2) * view.size) / 2;
      const down = (y1 - y0 - lapOf(before, to, 1) * view.size * ROW_PITCH) / 2;
      traced.lines.moveTo(x0, y0);
      traced.lines.lineTo(x0 + right, y0 + down);
      traced.lines.moveTo(x1 - right, y1 - down);
      traced.lines.lineTo(x1, y1);
    } else {
      if (!wasDown) traced.lines.moveTo((penX = x0), (penY = y0));
      // Detail finer than the line is left out.
      const isWorthwhile = step === last || view.size >= 2 || Math.abs(x1 - penX) + Math.abs(y1 - penY) > 2.5;
      if (isWorthwhile) traced.lines.lineTo((penX = x1), (penY = y1));
      isDown = true;
    }
  }
  return traced;
}

// Returns how far wrapping shifted a step along an axis.
function lapOf(from, to, axis) {
  const change = to[axis] - from[axis];
  return wraps[axis] && Math.abs(change) > reach[axis] ? Math.sign(change) * extent[axis] : 0;
}

function traceDot(dots, x, y) {
  const radius = lineWidth();
  dots.moveTo(x + radius, y);
  dots.arc(x, y, radius, 0, 2 * Math.PI);
}

function strokeSteps({ lines, arcs, dots }, colour, width, dashes = []) {
  const joint = view.size < 4 ? "bevel" : "round";
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width, lineCap: "round", lineJoin: joint });
  pen.setLineDash(dashes);
  pen.stroke(lines);
  pen.fill(dots);
  pen.stroke(dots);
  pen.setLineDash([lineWidth(), lineWidth() * 2]);
  pen.lineWidth = width * 0.6;
  pen.stroke(arcs);
  pen.setLineDash([]);
}

// Over a picture with wide corridors, a leg is drawn along their middle. `line` alternates rows and columns.
function traceMiddle(line) {
  const traced = noSteps();
  for (let at = 0; at < line.length; at += 2) traced.lines.lineTo(screenX(0, line[at + 1]), screenY(line[at]));
  return traced;
}

// Legs lie side by side, so that one that doubles back does not hide another.
function drawRoute() {
  const lanes = Math.min(route.legs.length, 3);
  const width = middles ? Math.max(4, lineWidth()) : lineWidth() * (lanes > 1 && view.size >= OUTLINED_FROM ? 0.7 : 1);
  const legs = route.legs.map(({ first, last }, leg) => {
    const aside = contents.jumps || linePlaces ? 0 : ((leg % lanes) - (lanes - 1) / 2) * Math.min(width * 1.2, view.size / 4);
    return middles ? traceMiddle(middles[leg]) : traceSteps(route.cells, first, last, aside, linePlaces);
  });
  for (const leg of legs) strokeSteps(leg, palette.PAPER, width + 2);
  legs.forEach((leg, number) => strokeSteps(leg, legColour(number), width));
  if (contents.jumps && !linePlaces && view.size >= NUMBERED_FROM) {
    for (let step = route.cells.length - 1; step > 0; step--) {
      drawBadgeAt(route.cells[step], view.size * 0.27, { role: "start", fill: palette.ROUTE, label: String(step) });
    }
  }
}

const polygon = (points) => new Path2D(`M${points.join(" ")}Z`);
const shapes = new Map(Object.entries(contents.markStyles).map(([role, { outline }]) => [role, polygon(outline)]));

function drawBadge(target, x, y, radius, { role, fill, label }) {
  const { text_colour: textColour, letter_x: letterX } = contents.markStyles[role];
  target.save();
  target.translate(x, y);
  target.scale(radius, radius);
  Object.assign(target, { fillStyle: fill, strokeStyle: textColour, lineJoin: "round" });
  target.lineWidth = Math.max(0.08, 1 / radius);
  target.fill(shapes.get(role));
  target.stroke(shapes.get(role));
  if (radius >= 5) {
    target.translate(letterX, 0);
    target.scale(0.1, 0.1);
    Object.assign(target, { fillStyle: textColour, font: "600 11px system-ui, sans-serif", textAlign: "center" });
    target.fillText(label, 0, 3.8, 14);
  }
  target.restore();
}

function drawBadgeAt(cell, radius, mark) {
  const [slice, row, col] = placeOf(cell);
  const [x, y] = [screenX(row, col), screenY(row)];
  if (slice === view.slice && isOnScreen(x, y, view.size + 10)) drawBadge(pen, x, y, radius, mark);
}

function drawMarks() {
  for (const mark of marks) {
    if (mark.cells.length > MAX_BADGES && view.size < NUMBERED_FROM) continue;
    const radius = Math.max(view.size * 0.34, mark.cells.length > 20 ? 2.5 : 7);
    for (const cell of mark.cells) drawBadgeAt(cell, radius, mark);
  }
}

function drawTrail() {
  if (view.trail.length < 2) return;
  const traced = traceSteps(view.trail, 0, view.trail.length - 1);
  const width = Math.max(2, lineWidth() * 0.6);
  strokeSteps(traced, `${palette.PAPER}d0`, width + 2.5);
  strokeSteps(traced, palette.INK, width, view.size >= 4 ? [0, width * 1.8] : []);
}

// Where a route leaves this slice, a triangle points up or down and names the slice that it goes to.
function drawClimbs(cells, fill) {
  const radius = clamp(view.size * 0.24, 6, 15);
  for (let step = 1; step < cells.length; step++) {
    const climb = climbOf(cells[step - 1], cells[step]);
    if (!climb) continue;
    const [slice, row, col] = placeOf(cells[step - 1]);
    const [x, y] = [screenX(row, col) + view.size * 0.28, screenY(row) + climb * view.size * 0.22];
    if (slice !== view.slice || !isOnScreen(x, y, radius)) continue;
    const points = [[0, 1], [-1, -0.8], [1, -0.8]];
    const triangle = polygon(points.map(([right, on]) => [x + right * radius, y + on * climb * radius]));
    Object.assign(pen, { fillStyle: fill, strokeStyle: palette.PAPER, lineWidth: 3, lineJoin: "round" });
    pen.stroke(triangle);
    pen.fill(triangle);
    if (radius < 9) continue;
    Object.assign(pen, { fillStyle: palette.PAPER, font: `600 ${radius}px system-ui, sans-serif`, textAlign: "center" });
    pen.fillText(placeOf(cells[step])[0], x, y + (0.36 - climb * 0.27) * radius, radius);
  }
}

// 1 for a step down to a later slice, -1 for one up, and 0 for one within a slice.
function climbOf(from, to) {
  const [before, after] = [placeOf(from), placeOf(to)];
  const lap = portals.has(portalKey(from, to)) ? 0 : lapOf(before, after, 0);
  return Math.sign(after[0] - before[0] - lap);
}

// A pinned cell has a heavier, coloured outline, which is dashed when seen from another slice.
function drawPointer() {
  const [slice, row, col] = placeOf(view.cell);
  const size = Math.max(view.size, 10);
  const [x, y] = [screenX(row, col), screenY(row)];
  const outline = polygon(corners.map(([right, down]) => [x + right * size, y + down * size]));
  const [colour, width] = view.isPinned ? [PINNED, 4] : [palette.INK, 2];
  pen.setLineDash(slice === view.slice ? [] : [size / 8, size / 8 + width]);
  for (const [strokeStyle, lineWidth] of [[palette.PAPER, width + 3], [colour, width]]) {
    Object.assign(pen, { strokeStyle, lineWidth, lineJoin: "round" }).stroke(outline);
  }
  pen.setLineDash([]);
}

// The picture under the pointer's marks is cached, so that moving the pointer does not repaint the maze.
const backdrop = document.createElement("canvas");
let backdropState = "";

function draw() {
  const showsRoute = route && element("show-route").checked && isLastLayer();
  const { width, height, left, top, size, slice, layer } = view;
  const state = [canvas.width, canvas.height, left, top, size, slice, layer, showsRoute, element("show-heat").checked];
  if (!canvas.width || !canvas.height) return;
  pen.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  pen.clearRect(0, 0, width, height);
  if (state.join() === backdropState) pen.drawImage(backdrop, 0, 0, width, height);
  else {
    drawCells();
    if (showsRoute) drawRoute();
    backdropState = view.cell === null ? "" : state.join();
    if (backdropState) {
      Object.assign(backdrop, { width: canvas.width, height: canvas.height }).getContext("2d").drawImage(canvas, 0, 0);
    }
  }
  drawTrail();
  drawMarks();
  if (view.cell !== null) drawPointer();
  if (is3d) drawClimbs(view.trail, palette.INK);
  if (is3d && showsRoute) drawClimbs(route.cells, palette.ROUTE);
}
