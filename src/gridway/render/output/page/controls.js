// Handlers for the pointer, keys and buttons. Each changes `view`, and the next frame shows all the changes.

let frame = 0;
let playing = null; // When play began, and at which layer.
let mouse = null; // Its position on the map, or null if it has left or the keyboard is in use.
let waypoint = -1;

function refresh() {
  describeLayer();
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
  describeCell();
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

// The first key press selects the start if it is visible, and otherwise the middle of the screen.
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

// Zooms around the selected cell, if it is visible.
function zoom(factor) {
  const [, row, col] = placeOf(view.cell ?? 0);
  const point = mouse && !view.isPinned ? mouse : [screenX(row, col), screenY(row)];
  if (view.cell !== null && isOnScreen(...point, 0)) zoomAbout(...point, factor);
  else zoomMiddle(factor);
}

function setPlaying(state) {
  playing = state;
  setText("play", playing ? "Pause" : "Play");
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

function deselect() {
  mouse = null;
  pointAt(null);
}

function turnPage(change) {
  if (is3d) changeSlice(change);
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
  ...VIEW_KEYS,
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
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
  escape: deselect,
};

function goToTyped(text) {
  const place = in3d(text.split(/[\s,;()[\]]+/).filter(Boolean).map(Number), 0);
  const isCell = place.length === 3 && place.every((at, axis) => Number.isInteger(at) && at >= 0 && at < extent[axis]);
  if (isCell) goTo(cellOf(...place), true);
  return isCell;
}

function pinAt(x, y) {
  const cell = cellAt(x, y);
  pointAt(cell, cell !== null && !(view.isPinned && cell === view.cell));
}

watchKeys(on, KEYS);
watchBox(on, goToTyped, `Give ${AXES}, from 0 up to ${contents.shape.map((size) => size - 1).join(", ")}.`);

on(canvas, "pointermove", ({ pointerType, offsetX, offsetY }) => {
  mouse = pointerType === "touch" ? null : [offsetX, offsetY];
});
on(canvas, "pointerleave", () => {
  if (mouse && !view.isPinned) pointAt(null);
  mouse = null;
});
watchGestures(on, pinAt, zoomAbout);

on(element("play"), "click", togglePlay);
on(element("layer"), "input", ({ target }) => showLayer(target.valueAsNumber));
on(element("layer-back"), "click", KEYS[","]);
on(element("layer-on"), "click", KEYS["."]);
on(element("unpin"), "click", () => {
  deselect();
  canvas.focus(); // The button is gone.
});
on(element("zoom-in"), "click", () => zoomMiddle(ZOOM_STEP));
on(element("zoom-out"), "click", () => zoomMiddle(1 / ZOOM_STEP));
on(element("zoom-fit"), "click", fit);
on(element("slice-back"), "click", KEYS.pageup);
on(element("slice-on"), "click", KEYS.pagedown);
element("shown").addEventListener("change", refresh);
on(element("events"), "click", ({ target }) => {
  const button = target.closest("button");
  if (button) goToWaypoint(Number(button.value));
});

if (waypoints.length) view.slice = placeOf(waypoints[0].cell)[0];
fillPanel();
watchSize(() => {
  followMouse();
  refresh();
});
