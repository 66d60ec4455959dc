// The maze, as contents.py wrote it. A cell is a flat index, and a 2-D grid is one slice.

const element = (id) => document.getElementById(id);
const clamp = (value, min, max) => Math.max(min, Math.min(max, value));
const contents = JSON.parse(element("contents").textContent);
const palette = contents.palette;

async function unpack(packed, Type) {
  if (!packed) return null;
  const text = atob(packed.bytes);
  const deflated = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) deflated[at] = text.charCodeAt(at);
  const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const { width } = packed;
  const count = planes.length / width;
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0; plane < width; plane++) {
    for (let at = 0; at < count; at++) bytes[at * width + plane] = planes[plane * count + at];
  }
  const stored = new { 1: Uint8Array, 2: Uint16Array, 8: Float64Array }[width](bytes.buffer);
  if (!packed.table) return new Type(stored);
  const table = await unpack(packed.table, Float64Array);
  const numbers = new Type(count);
  for (let at = 0; at < count; at++) numbers[at] = table[stored[at]];
  return numbers;
}

async function unpackCells(strides) {
  const cells = await unpack(strides, Int32Array);
  for (let at = 1; at < cells.length; at++) cells[at] += cells[at - 1];
  return cells;
}

const is3d = contents.shape.length === 3;
const in3d = (items, filler) => (is3d ? items : [filler, ...items]);
const extent = in3d(contents.shape, 1);
const [slices, rows, cols] = extent;
const cellCount = slices * rows * cols;
const isHex = contents.hasShiftedRows;

const cellOf = (slice, row, col) => (slice * rows + row) * cols + col;
const placeOf = (cell) => [Math.floor(cell / (rows * cols)), Math.floor(cell / cols) % rows, cell % cols];

const walls = await unpack(contents.walls, Uint8Array);
const blockedSides = await unpack(contents.blockedSides, Uint8Array);
const costs = await unpack(contents.costs?.values, Float64Array);
const deadlines = await unpack(contents.deadlines?.values, Float64Array);
const opens = await unpack(contents.opens?.values, Float64Array);
const route = contents.route && { ...contents.route, cells: await unpackCells(contents.route.strides) };
const middles = route?.middles && (await Promise.all(route.middles.map((line) => unpack(line, Float64Array))));
// For a polyline: the row and column at which it passes each of the route's cells, and its length so far.
const linePlaces = await unpack(route?.places, Float64Array);
const travelled = await unpack(route?.travelled, Float64Array);
const visible = await unpack(contents.visible, Uint8Array);
const field = contents.field && (await buildField(contents.field));

const portals = new Set();
const portalKey = (from, to) => from * cellCount + to;
const portalEnds = await unpack(contents.portals, Int32Array);
for (let at = 0; at < portalEnds.length; at += 2) portals.add(portalKey(portalEnds[at], portalEnds[at + 1]));

const marks = [];
for (const mark of contents.marks) marks.push({ ...mark, cells: await unpackCells(mark.strides) });

const surfaces = [];
for (const [name, mask] of Object.entries(contents.surfaces)) {
  surfaces.push({ name, tint: palette.SURFACES[name][0], mask: await unpack(mask, Uint8Array) });
}

// Turns each cell's step cost into its distance, in place, visiting a parent before its children.
async function buildField(given) {
  const links = await unpack(given.links, Int32Array);
  const distance = await unpack(given.stepCosts, Float64Array);
  const isSummed = new Uint8Array(cellCount);
  const waiting = [];
  for (let cell = 0; cell < cellCount; cell++) {
    for (let at = cell; links[at] && !isSummed[at]; at += links[at]) waiting.push(at);
    while (waiting.length) {
      const at = waiting.pop();
      distance[at] += distance[at + links[at]];
      isSummed[at] = 1;
    }
  }
  return { ...given, links, distance, layers: layersOf(distance, given.whole ? 0 : 1e-12) };
}

// Returns the largest distance in each layer. As in Field.layers, sums that differ only by rounding are one layer.
function layersOf(distance, rounding) {
  const sorted = new Float64Array(cellCount);
  let reached = 0;
  for (let cell = 0; cell < cellCount; cell++) if (distance[cell] < Infinity) sorted[reached++] = distance[cell];
  sorted.subarray(0, reached).sort();
  const lowest = Math.min(sorted[0], 0);
  let count = 0;
  for (let at = 0; at < reached; at++) {
    if (!count || sorted[at] - sorted[count - 1] > (sorted[at] - 2 * lowest) * rounding) count++;
    sorted[count - 1] = sorted[at];
  }
  return sorted.slice(0, count);
}

// Returns the field's route for a cell, in walking order. Under puzzle rules, parent links do not form a valid route.
function routeFor(cell) {
  if (!field || field.distance[cell] === Infinity) return [];
  const cells = [cell];
  if (field.ruled) return cells;
  for (let at = cell; field.links[at]; ) cells.push((at += field.links[at]));
  return field.backward ? cells : cells.reverse();
}

// Sides are numbered anticlockwise from east.
const SQUARE_SIDES = [[0, 1], [-1, 0], [0, -1], [1, 0]];
const HEX_SIDES = [[0, 1], [-1, 0], [-1, -1], [0, -1], [1, -1], [1, 0]];
const sides = isHex ? HEX_SIDES : SQUARE_SIDES;
const wraps = in3d(contents.wrap, false);

const isCrossed = (cell, side) => !isHex && (blockedSides[cell] >> (4 + side)) & 1;

// Returns what is on a side of an open cell: "wall", "gap" (only the direct step is blocked), "one way" or null.
function barrierAt(slice, row, col, side) {
  const [down, right] = sides[side];
  let [otherRow, otherCol] = [row + down, col + right + (isHex && down ? row & 1 : 0)];
  if (wraps[1]) otherRow = (otherRow + rows) % rows;
  if (wraps[2]) otherCol = (otherCol + cols) % cols;
  const cannotLeave = (blockedSides[cellOf(slice, row, col)] >> side) & 1;
  if (otherRow < 0 || otherRow >= rows || otherCol < 0 || otherCol >= cols) return cannotLeave ? "wall" : null;
  const other = cellOf(slice, otherRow, otherCol);
  if (walls[other] || !((blockedSides[other] >> ((side + sides.length / 2) % sides.length)) & 1)) return null;
  if (!cannotLeave) return "one way";
  return isCrossed(cellOf(slice, row, col), side) ? "gap" : "wall";
}
