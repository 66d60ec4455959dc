// What the pointer, keys and buttons do. Each changes `view`, and one frame then shows all the changes.

const DRAG_FROM = 4; // Pixels. A shorter move is a click.
let frame = 0;
let playing = null; // When play began, and at which layer.
let isPinned = false; // Whether the cell was chosen by a click, and so does not follow the mouse.
let waypoint = -1;

function refresh() {
  tellLayer();
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    if (playing) advance();
    draw();
    document.body.ariaBusy = "false";
  });
}

function on(target, type, act) {
  const handle = (event) => {
    act(event);
    refresh();
  };
  target.addEventListener(type, handle, { passive: false });
}

function pointAt(cell) {
  if (cell === view.cell) return;
  Object.assign(view, { cell, trail: cell === null ? [] : routeFor(cell) });
  tellCell();
}

function goTo(cell) {
  pointAt(cell);
  reveal(cell);
}

function goToWaypoint(number) {
  if (!waypoints.length) return;
  waypoint = (number + waypoints.length) % waypoints.length;
  goTo(waypoints[waypoint].cell);
}

// The first press picks up the start if it is in sight, and otherwise the middle of the screen.
function movePointer(down, right) {
  if (view.cell === null) {
    const start = view.isFitted && waypoints.find(({ cell }) => placeOf(cell)[0] === view.slice);
    return goTo(start?.cell ?? cellAt(view.width / 2, view.height / 2) ?? cellOf(view.slice, 0, 0));
  }
  const [, row, col] = placeOf(view.cell);
  goTo(cellOf(view.slice, clamp(row + down, 0, rows - 1), clamp(col + right, 0, cols - 1)));
}

function changeSlice(change) {
  view.slice = clamp(view.slice + change, 0, slices - 1);
  if (view.cell !== null) pointAt(cellOf(view.slice, ...placeOf(view.cell).slice(1)));
}

// About the cell pointed at, if it is in sight.
function zoom(factor) {
  const [, row, col] = placeOf(view.cell ?? 0);
  const point = [screenX(row, col), screenY(row)];
  zoomAbout(...(view.cell !== null && isOnScreen(...point, 0) ? point : [view.width / 2, view.height / 2]), factor);
}

function setPlaying(state) {
  playing = state;
  say("play", playing ? "Pause" : "Play");
}

function showLayer(layer) {
  if (view.layer < 0) return;
  setPlaying(null);
  view.layer = clamp(layer, 0, field.layers.length - 1);
  element("show-heat").checked = true;
}

function togglePlay() {
  if (playing || view.layer < 0) return setPlaying(null);
  showLayer(isLastLayer() ? 0 : view.layer);
  setPlaying({ time: performance.now(), layer: view.layer });
}

// Play takes from 2 to 10 seconds, however many layers there are.
function advance() {
  const count = field.layers.length;
  const share = (performance.now() - playing.time) / clamp(count * 120, 2000, 10000);
  view.layer = Math.min(playing.layer + Math.floor(share * count), count - 1);
  if (isLastLayer()) setPlaying(null);
  refresh();
}

function letGo() {
  isPinned = false;
  pointAt(null);
}

const KEYS = {
  arrowleft: (far) => movePointer(0, -far),
  arrowright: (far) => movePointer(0, far),
  arrowup: (far) => movePointer(-far, 0),
  arrowdown: (far) => movePointer(far, 0),
  a: () => pan(view.width / 8, 0),
  d: () => pan(-view.width / 8, 0),
  w: () => pan(0, view.height / 8),
  s: () => pan(0, -view.height / 8),
  "+": () => zoom(1.5),
  "=": () => zoom(1.5),
  "-": () => zoom(1 / 1.5),
  0: fit,
  " ": togglePlay,
  ",": () => showLayer(view.layer - 1),
  ".": () => showLayer(view.layer + 1),
  home: () => showLayer(0),
  end: () => showLayer(Infinity),
  pageup: () => changeSlice(-1),
  pagedown: () => changeSlice(1),
  n: () => goToWaypoint(waypoint + 1),
  p: () => goToWaypoint(Math.max(waypoint, 0) - 1),
  g: () => element("go").select(),
  h: () => element("show-heat").click(),
  r: () => element("show-route").click(),
  escape: letGo,
};

// A control with the focus keeps the keys that it has a use for.
on(document, "keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
  const key = event.key.toLowerCase();
  if (ctrlKey || metaKey || altKey || !Object.hasOwn(KEYS, key) || target.id === "go") return;
  if (target.id === "layer" && /^(arrow|page)/.test(key)) return;
  if (key === " " && target.matches("button, [type=checkbox], summary")) return;
  event.preventDefault();
  KEYS[key](shiftKey ? 10 : 1);
});

on(element("go"), "input", ({ target }) => target.setCustomValidity(""));
on(element("go"), "keydown", ({ key, target }) => {
  if (key === "Escape") canvas.focus();
  if (key !== "Enter") return;
  const place = in3d(target.value.split(/[\s,;()[\]]+/).filter(Boolean).map(Number), 0);
  if (place.length === 3 && place.every((at, axis) => Number.isInteger(at) && at >= 0 && at < extent[axis])) {
    goTo(cellOf(...place));
    canvas.focus();
  } else {
    const last = contents.shape.map((size) => size - 1).join(", ");
    target.setCustomValidity(`Give ${target.placeholder}, from 0 up to ${last}.`);
    target.reportValidity();
  }
});

// One pointer drags and two pinch.
const pressed = new Map();
on(canvas, "pointerdown", ({ pointerId, button, offsetX, offsetY }) => {
  if (button) return;
  canvas.setPointerCapture(pointerId);
  pressed.set(pointerId, [offsetX, offsetY]);
});
on(canvas, "pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
  if (!pressed.has(pointerId)) return isPinned || pointAt(cellAt(x, y));
  const [oldX, oldY] = pressed.get(pointerId);
  if (!canvas.classList.contains("dragged") && Math.hypot(x - oldX, y - oldY) < DRAG_FROM) return;
  canvas.classList.add("dragged");
  pressed.set(pointerId, [x, y]);
  const other = [...pressed].find(([id]) => id !== pointerId)?.[1];
  pan((x - oldX) / pressed.size, (y - oldY) / pressed.size);
  if (!other) return;
  const gapTo = (toX, toY) => Math.hypot(toX - other[0], toY - other[1]) || 1;
  zoomAbout((x + other[0]) / 2, (y + other[1]) / 2, gapTo(x, y) / gapTo(oldX, oldY));
});
on(canvas, "pointerup", ({ pointerId, offsetX, offsetY }) => {
  if (!pressed.has(pointerId) || canvas.classList.contains("dragged")) return;
  const cell = cellAt(offsetX, offsetY);
  isPinned = cell !== null && !(isPinned && cell === view.cell);
  pointAt(cell);
});
on(canvas, "lostpointercapture", ({ pointerId }) => {
  pressed.delete(pointerId);
  if (!pressed.size) canvas.classList.remove("dragged");
});
on(canvas, "wheel", (event) => {
  event.preventDefault();
  // A touchpad's pinch arrives as small turns of the wheel with Ctrl held.
  const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
  zoomAbout(event.offsetX, event.offsetY, Math.exp(-clamp(pixels, -300, 300) / 400));
});

on(element("play"), "click", togglePlay);
on(element("layer"), "input", ({ target }) => showLayer(target.valueAsNumber));
on(element("zoom-in"), "click", KEYS["+"]);
on(element("zoom-out"), "click", KEYS["-"]);
on(element("zoom-fit"), "click", fit);
on(element("slice-back"), "click", KEYS.pageup);
on(element("slice-on"), "click", KEYS.pagedown);
element("shown").addEventListener("change", refresh);
element("events").addEventListener("click", refresh);

if (waypoints.length) view.slice = placeOf(waypoints[0].cell)[0];
fillPanel();
fillEvents(goToWaypoint);
new ResizeObserver(([{ contentRect }]) => {
  const { width, height } = contentRect;
  Object.assign(view, { width, height });
  Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
  if (view.isFitted) fit();
  refresh();
}).observe(canvas);
