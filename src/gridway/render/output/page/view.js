// The state of the view, and the position of each cell on the screen.

const canvas = element("map");
const pen = canvas.getContext("2d");

// Neighbouring centres are a unit apart, so hexagons overlap the rows above and below.
const ROW_PITCH = isHex ? Math.sqrt(3) / 2 : 1;
const CORNER_RADIUS = isHex ? 1 / Math.sqrt(3) : Math.SQRT1_2;
const HALF_HEIGHT = isHex ? CORNER_RADIUS : 0.5;
const mazeWidth = cols + (isHex && rows > 1 ? 0.5 : 0);
const mazeHeight = (rows - 1) * ROW_PITCH + 2 * HALF_HEIGHT;
const LARGEST_CELL = 160;
const MARGIN = 42;

// Side n runs from corner n to corner n + 1.
const corners = Array.from({ length: sides.length + 1 }, (_, corner) => {
  const angle = ((corner - 0.5) * 2 * Math.PI) / sides.length;
  return [CORNER_RADIUS * Math.cos(angle), -CORNER_RADIUS * Math.sin(angle)];
});

const view = {
  width: 0,
  height: 0,
  left: 0, // The maze's left edge, in CSS pixels.
  top: 0,
  size: 1, // The size of a cell.
  isFitted: true,
  slice: 0,
  layer: field ? field.layers.length - 1 : -1,
  cell: null, // The selected cell.
  trail: [], // Its route.
  isPinned: false, // Whether it stays selected when the mouse moves or the slice changes.
  step: null, // The step at which the route visits it, if it was selected as an event.
};

const screenX = (row, col) => view.left + (col + 0.5 + (isHex ? (row & 1) / 2 : 0)) * view.size;
const screenY = (row) => view.top + (row * ROW_PITCH + HALF_HEIGHT) * view.size;
const isOnScreen = (x, y, beyond) => x > -beyond && y > -beyond && x < view.width + beyond && y < view.height + beyond;
const isLastLayer = () => !field || view.layer === field.layers.length - 1;

// A square or a hexagon contains exactly the points that are nearest to its centre.
function cellAt(x, y) {
  const above = Math.floor(((y - view.top) / view.size - HALF_HEIGHT) / ROW_PITCH);
  const [one, other] = [above, above + 1].map((row) => {
    const col = Math.round((x - screenX(row, 0)) / view.size);
    return { row, col, gap: Math.hypot(x - screenX(row, col), y - screenY(row)) };
  });
  const { row, col } = one.gap < other.gap ? one : other;
  return row < 0 || row >= rows || col < 0 || col >= cols ? null : cellOf(view.slice, row, col);
}

// The rows and columns that may be on the screen, ends excluded.
function visibleBox() {
  const rowAt = (y) => Math.floor((y - view.top) / view.size / ROW_PITCH);
  const colAt = (x) => Math.floor((x - view.left) / view.size);
  return {
    firstRow: clamp(rowAt(0) - 1, 0, rows),
    endRow: clamp(rowAt(view.height) + 2, 0, rows),
    firstCol: clamp(colAt(0) - 1, 0, cols),
    endCol: clamp(colAt(view.width) + 2, 0, cols),
  };
}

function forEachVisible(visit) {
  const { firstRow, endRow, firstCol, endCol } = visibleBox();
  for (let row = firstRow; row < endRow; row++) {
    for (let col = firstCol; col < endCol; col++) {
      visit(cellOf(view.slice, row, col), screenX(row, col), screenY(row), row, col);
    }
  }
}

function fittingSize() {
  const room = (length) => Math.max(length - 2 * MARGIN, length * 0.85, 1);
  return Math.min(room(view.width) / mazeWidth, room(view.height) / mazeHeight, LARGEST_CELL / 2);
}

function fit() {
  view.size = fittingSize();
  view.left = (view.width - mazeWidth * view.size) / 2;
  view.top = (view.height - mazeHeight * view.size) / 2;
  view.isFitted = true;
}

// Some of the maze always stays in sight.
function pan(right, down) {
  view.left = clamp(view.left + right, MARGIN - mazeWidth * view.size, view.width - MARGIN);
  view.top = clamp(view.top + down, MARGIN - mazeHeight * view.size, view.height - MARGIN);
  view.isFitted = false;
}

function zoomAbout(x, y, factor) {
  const growth = clamp(view.size * factor, fittingSize() / 2, LARGEST_CELL) / view.size;
  view.size *= growth;
  pan((view.left - x) * (growth - 1), (view.top - y) * (growth - 1));
}

function reveal(cell) {
  const [slice, row, col] = placeOf(cell);
  view.slice = slice;
  if (view.isFitted) return;
  const shortfall = (at, length) => {
    const margin = Math.min(view.size + MARGIN, length / 2);
    return clamp(at, margin, length - margin) - at;
  };
  pan(shortfall(screenX(row, col), view.width), shortfall(screenY(row), view.height));
}
