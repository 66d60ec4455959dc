// What the pointer, keys and buttons do. Each changes `view`, and one frame then shows all the changes.

const DRAG_FROM = { mouse: 4, touch: 10 }; // Pixels. A shorter move is a click.
const ZOOM_STEP = 1.5;
let frame = 0;
let playing = null; // When play began, and at which layer.
let mouse = null; // Where it is on the map, unless it has left or the keys have taken over.
let hasTabbed = false; // Whether the focus was last moved by Tab, and not by a click.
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
    followMouse();
    refresh();
  };
  target.addEventListener(type, handle, { passive: false });
}

function pointAt(cell, isPinned = false, step = null) {
  if (cell === view.cell && isPinned === view.isPinned && step === view.step) return;
  Object.assign(view, { cell, isPinned, step, trail: cell === null ? [] : routeFor(cell) });
  tellCell();
  markEvent(null);
}

// The map can move under a still mouse, so this follows every change.
function followMouse() {
  if (mouse && !view.isPinned) pointAt(cellAt(...mouse));
}

function goTo(cell, isPinned = view.isPinned, step = null) {
  mouse = null;
  pointAt(cell, isPinned, step);
  reveal(cell);
}

function goToWaypoint(number) {
  if (!waypoints.length) return;
  waypoint = (number + waypoints.length) % waypoints.length;
  goTo(waypoints[waypoint].cell, true, waypoints[waypoint].step);
  markEvent(waypoint);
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
  if (view.cell !== null && !view.isPinned) pointAt(cellOf(view.slice, ...placeOf(view.cell).slice(1)));
}

const zoomMiddle = (factor) => zoomAbout(view.width / 2, view.height / 2, factor);

// About the cell pointed at, if it is in sight.
function zoom(factor) {
  const [, row, col] = placeOf(view.cell ?? 0);
  const point = mouse && !view.isPinned ? mouse : [screenX(row, col), screenY(row)];
  if (view.cell !== null && isOnScreen(...point, 0)) zoomAbout(...point, factor);
  else zoomMiddle(factor);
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
  mouse = null;
  pointAt(null);
}

function turnPage(change) {
  if (isDeep) changeSlice(change);
  else element("panel").scrollBy(0, change * element("panel").clientHeight * 0.8);
}

function showKeys() {
  element("keys").open = true;
  element("keys").scrollIntoView();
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
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  0: fit,
  " ": togglePlay,
  ",": () => showLayer(view.layer - 1),
  ".": () => showLayer(view.layer + 1),
  home: () => showLayer(0),
  end: () => showLayer(Infinity),
  pageup: () => turnPage(-1),
  pagedown: () => turnPage(1),
  n: () => goToWaypoint(waypoint + 1),
  p: () => goToWaypoint(Math.max(waypoint, 0) - 1),
  g: () => element("go").select(),
  h: () => element("show-heat").click(),
  r: () => element("show-route").click(),
  "?": showKeys,
  escape: letGo,
};

// A control with the focus keeps the keys that it has a use for. A button that was only clicked keeps none.
function keepsKey(target, key) {
  if (target.id === "go") return true;
  if (target.id === "layer") return /^(arrow|page)/.test(key);
  if (key === " ") return hasTabbed && target.matches("button, [type=checkbox], summary");
  const isInPanel = target.id === "panel" || (hasTabbed && element("panel").contains(target));
  return isInPanel && /^(arrowup|arrowdown|page|home|end)/.test(key);
}

document.addEventListener("pointerdown", () => (hasTabbed = false));
on(document, "keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
  const key = event.key.toLowerCase();
  hasTabbed ||= key === "tab";
  if (ctrlKey || metaKey || altKey || !Object.hasOwn(KEYS, key) || keepsKey(target, key)) return;
  event.preventDefault();
  KEYS[key](shiftKey ? 10 : 1);
});
// Firefox presses a control when Space comes up, even if its going down was cancelled.
document.addEventListener("keyup", (event) => {
  if (event.key === " " && !keepsKey(event.target, " ")) event.preventDefault();
});

on(element("go"), "input", ({ target }) => target.setCustomValidity(""));
on(element("go"), "keydown", ({ key, target }) => {
  if (key === "Escape") canvas.focus();
  if (key !== "Enter") return;
  const place = in3d(target.value.split(/[\s,;()[\]]+/).filter(Boolean).map(Number), 0);
  if (place.length === 3 && place.every((at, axis) => Number.isInteger(at) && at >= 0 && at < extent[axis])) {
    goTo(cellOf(...place), true);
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
on(canvas, "pointermove", ({ pointerId, pointerType, offsetX: x, offsetY: y }) => {
  mouse = pointerType === "touch" ? null : [x, y];
  if (!pressed.has(pointerId)) return;
  const [oldX, oldY] = pressed.get(pointerId);
  const isSlight = Math.hypot(x - oldX, y - oldY) < (DRAG_FROM[pointerType] ?? DRAG_FROM.touch);
  if (isSlight && !canvas.classList.contains("dragged")) return;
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
  pointAt(cell, cell !== null && !(view.isPinned && cell === view.cell));
});
on(canvas, "pointerleave", () => {
  if (mouse && !view.isPinned) pointAt(null);
  mouse = null;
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
on(element("layer-back"), "click", KEYS[","]);
on(element("layer-on"), "click", KEYS["."]);
on(element("unpin"), "click", () => {
  letGo();
  canvas.focus(); // The button is gone.
});
on(element("zoom-in"), "click", () => zoomMiddle(ZOOM_STEP));
on(element("zoom-out"), "click", () => zoomMiddle(1 / ZOOM_STEP));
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
  followMouse();
  refresh();
}).observe(canvas);
