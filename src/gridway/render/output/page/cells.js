// The colours of the cells. The work per frame depends on the size of the screen, not of the maze.

const OUTLINED_FROM = 12; // Pixels per cell. Smaller cells are painted as a bitmap.
const THIN_WALLS_FROM = 1.5;
const MAX_BADGES = 400; // With more marks of one kind, only their cells are coloured until the user zooms in.

// A pixel is the four bytes of an ImageData, red lowest.
const pixelOf = (red, green, blue) => (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
const pixelFrom = (colour) => pixelOf(...[1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));
const cssOf = (pixel) => `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;
const halfway = (one, other) => (one & other) + (((one ^ other) & 0xfefefefe) >>> 1);
const WALL = pixelFrom(palette.WALL);
const FRONT = pixelFrom(palette.ORANGE);

function mixed(one, other, share) {
  const [ours, theirs] = [256 - Math.round(share * 256), Math.round(share * 256)];
  const redBlue = (((one & 0xff00ff) * ours + (other & 0xff00ff) * theirs) >>> 8) & 0xff00ff;
  const green = (((one & 0xff00) * ours + (other & 0xff00) * theirs) >>> 8) & 0xff00;
  return 0xff000000 | redBlue | green;
}

// Returns a function that gives the colour of each amount from `min` to `max`.
function ramp(stops, min, max) {
  const table = Uint32Array.from({ length: 256 }, (_, shade) => {
    const place = (shade / 255) * (stops.length - 1);
    const before = Math.min(Math.floor(place), stops.length - 2);
    return mixed(pixelFrom(stops[before]), pixelFrom(stops[before + 1]), place - before);
  });
  return (amount) => table[max > min ? Math.round(((amount - min) / (max - min)) * 255) : 0];
}

const costRange = [Infinity, -Infinity];
for (let cell = 0; costs && cell < cellCount; cell++) {
  if (walls[cell]) continue;
  costRange[0] = Math.min(costRange[0], costs[cell]);
  costRange[1] = Math.max(costRange[1], costs[cell]);
}
const hasTerrain = costRange[0] < costRange[1] && !contents.picture;

const plain = plainColours(await unpack(contents.picture, Uint8Array));
const heated = field && heatedColours();
const fogged = (pixel) => mixed(pixel, pixelFrom(palette.FOG), palette.FOG_SHARE);
for (const pixels of visible ? [plain, heated].filter(Boolean) : []) {
  for (let cell = 0; cell < cellCount; cell++) if (!visible[cell]) pixels[cell] = fogged(pixels[cell]);
}
for (const mark of marks.filter(({ cells }) => cells.length > MAX_BADGES)) {
  const pixel = mixed(pixelFrom(mark.fill), pixelFrom(palette.FLOOR), 0.4);
  for (const cell of mark.cells) plain[cell] = (heated ?? plain)[cell] = pixel;
}

function plainColours(picture) {
  const pixels = new Uint32Array(cellCount);
  const [floor, darkSquare] = [palette.FLOOR, palette.DARK_SQUARE].map(pixelFrom);
  const terrain = ramp(palette.TERRAIN, ...costRange);
  const plane = picture?.length > cellCount ? cellCount : 0;
  for (let cell = 0; cell < cellCount; cell++) {
    if (picture) pixels[cell] = pixelOf(picture[cell], picture[cell + plane], picture[cell + 2 * plane]);
    else if (walls[cell]) pixels[cell] = WALL;
    else if (hasTerrain) pixels[cell] = terrain(costs[cell]);
    else pixels[cell] = contents.jumps && ((Math.floor(cell / cols) % rows) + (cell % cols)) & 1 ? darkSquare : floor;
  }
  for (const { tint, mask } of surfaces) {
    const [pixel, share] = [pixelFrom(tint), hasTerrain ? 0.5 : 1];
    for (let cell = 0; cell < cellCount; cell++) if (mask[cell]) pixels[cell] = mixed(pixels[cell], pixel, share);
  }
  return pixels;
}

// The heat map is translucent if there is a picture, terrain, a chessboard or a surface under it.
function heatedColours() {
  const heat = ramp(palette.HEAT, Math.min(field.layers[0], 0), field.layers.at(-1));
  const share = contents.picture || hasTerrain || contents.jumps || surfaces.length ? 0.6 : 1;
  const pixels = plain.slice();
  for (let cell = 0; cell < cellCount; cell++) {
    // A wall that can be broken has a distance, but must still look like a wall.
    if (walls[cell] || field.distance[cell] === Infinity) continue;
    pixels[cell] = mixed(plain[cell], heat(field.distance[cell]), share);
  }
  return pixels;
}

// Returns each cell's colour at the current layer. With many layers, the front is several layers thick to be visible.
function colouring() {
  if (view.layer < 0 || !element("show-heat").checked) return (cell) => plain[cell];
  if (isLastLayer()) return (cell) => heated[cell];
  const { distance, layers } = field;
  const [front, behind] = [layers[view.layer], layers[view.layer - Math.ceil(layers.length / 300)] ?? -1];
  return (cell) => (walls[cell] || distance[cell] > front ? plain[cell] : distance[cell] > behind ? FRONT : heated[cell]);
}

function drawCells() {
  if (view.size < OUTLINED_FROM) return drawBitmap();
  if (isHex) drawHexagons();
  else {
    drawBitmap();
    if (!contents.picture) drawGridLines();
  }
  if (blockedSides) drawBarriers();
}

const bitmap = document.createElement("canvas");
const bitmapPen = bitmap.getContext("2d");
let image = null;

// Draws each visible cell as a block of dots, or several cells as one dot if they are far smaller than a pixel.
function drawBitmap() {
  const { firstRow, endRow, firstCol, endCol } = visibleBox();
  const hasThinWalls = blockedSides && !isHex && view.size >= THIN_WALLS_FROM && view.size < OUTLINED_FROM;
  const dots = hasThinWalls ? Math.max(2, Math.floor(view.size)) : isHex && view.size >= 2 ? 2 : 1;
  const stride = Math.ceil(0.5 / view.size);
  const [across, down] = [Math.ceil((endCol - firstCol) / stride), Math.ceil((endRow - firstRow) / stride)];
  const shift = isHex && dots === 2 ? 1 : 0;
  const [width, height] = [across * dots + shift, down * dots];
  if (!across || !down) return;
  if (image?.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(bitmap, { width, height });
  }
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const colour = colouring();
  for (let line = 0; line < down; line++) {
    const row = firstRow + line * stride;
    const [first, start] = [cellOf(view.slice, row, firstCol), line * dots * width + (row & shift)];
    if (stride > 1) {
      // Four cells are blended, or an even stride could land on nothing but a maze's walls.
      const below = row < rows - 1 ? cols : 0;
      for (let at = 0; at < across; at++) {
        const cell = first + at * stride;
        const beside = firstCol + at * stride < cols - 1 ? cell + 1 : cell;
        const upper = halfway(colour(cell), colour(beside));
        pixels[start + at] = halfway(upper, halfway(colour(cell + below), colour(beside + below)));
      }
      continue;
    }
    if (dots === 1) {
      for (let at = 0; at < across; at++) pixels[start + at] = colour(first + at);
      continue;
    }
    for (let at = 0; at < across; at++) {
      const [cell, pixel] = [first + at, colour(first + at)];
      const east = hasThinWalls && blockedSides[cell] & 1 && barrierAt(view.slice, row, firstCol + at, 0) === "wall";
      const south = hasThinWalls && blockedSides[cell] & 8 && barrierAt(view.slice, row, firstCol + at, 3) === "wall";
      for (let y = 0; y < dots; y++) {
        for (let x = 0; x < dots; x++) {
          const isWall = (east && x === dots - 1) || (south && y === dots - 1);
          pixels[start + y * width + at * dots + x] = isWall ? WALL : pixel;
        }
      }
    }
  }
  bitmapPen.putImageData(image, 0, 0);
  const dot = (view.size * stride) / dots;
  const [left, top] = [view.left + firstCol * view.size, screenY(firstRow) - (view.size * ROW_PITCH) / 2];
  pen.imageSmoothingEnabled = dot < 2;
  pen.drawImage(bitmap, left, top, width * dot, height * dot * ROW_PITCH);
}

function drawHexagons() {
  const colour = colouring();
  forEachVisible((cell, x, y) => {
    pen.fillStyle = cssOf(colour(cell));
    pen.beginPath();
    const radius = view.size - Math.min(1.5, view.size / 16);
    for (const [right, down] of corners) pen.lineTo(x + right * radius, y + down * radius);
    pen.fill();
  });
}

function drawGridLines() {
  const { firstRow, endRow, firstCol, endCol } = visibleBox();
  const [left, top] = [view.left + firstCol * view.size, view.top + firstRow * view.size];
  const [width, height] = [(endCol - firstCol) * view.size, (endRow - firstRow) * view.size];
  pen.fillStyle = `${palette.WALL}18`;
  for (let row = 0; row <= endRow - firstRow; row++) pen.fillRect(left, Math.round(top + row * view.size), width, 1);
  for (let col = 0; col <= endCol - firstCol; col++) pen.fillRect(Math.round(left + col * view.size), top, 1, height);
}

// A wall between cells is a bar, a gap has a short grey bar, and a one-way side has an arrowhead.
function drawBarriers() {
  const { size } = view;
  const bars = {
    wall: { colour: palette.WALL, width: Math.max(1.5, size / 9), ends: [0, 1] },
    gap: { colour: palette.MUTED, width: Math.max(1, size / 20), ends: [0.325, 0.675] },
  };
  Object.assign(pen, { fillStyle: palette.MUTED, lineCap: "round" });
  forEachVisible((cell, x, y, row, col) => {
    if (walls[cell]) return;
    for (let side = 0; side < sides.length; side++) {
      const barrier = barrierAt(view.slice, row, col, side);
      if (!barrier) continue;
      const [[x0, y0], [x1, y1]] = [corners[side], corners[side + 1]];
      pen.beginPath();
      if (barrier in bars) {
        const { colour, width, ends } = bars[barrier];
        Object.assign(pen, { strokeStyle: colour, lineWidth: width });
        for (const end of ends) pen.lineTo(x + (x0 + end * (x1 - x0)) * size, y + (y0 + end * (y1 - y0)) * size);
        pen.stroke();
      } else {
        const [outX, outY] = [(x0 + x1) * size, (y0 + y1) * size];
        for (const [out, aside] of [[0.4, -0.13], [0.6, 0], [0.4, 0.13]]) {
          pen.lineTo(x + outX * out - outY * aside, y + outY * out + outX * aside);
        }
        pen.fill();
      }
    }
  });
}
