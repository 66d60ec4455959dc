// The input that every page takes alike. `on` is the page's way to add a listener that redraws.

const DRAG_FROM = { mouse: 4, touch: 10 }; // Pixels. A shorter move is a click.
const ZOOM_STEP = 1.5;
const VIEW_KEYS = {
  a: () => pan(view.width / 8, 0),
  d: () => pan(-view.width / 8, 0),
  w: () => pan(0, view.height / 8),
  s: () => pan(0, -view.height / 8),
  0: fit,
};
let hasTabbed = false; // Whether the focus was last moved by Tab, and not by a click.

function watchKeys(on, keys, keepsKey) {
  document.addEventListener("pointerdown", () => (hasTabbed = false));
  on(document, "keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    const key = event.key.toLowerCase();
    hasTabbed ||= key === "tab";
    if (ctrlKey || metaKey || altKey || !Object.hasOwn(keys, key) || keepsKey(target, key)) return;
    event.preventDefault();
    keys[key](shiftKey ? 10 : 1);
  });
  // Firefox presses a control when Space comes up, even if its going down was cancelled.
  document.addEventListener("keyup", (event) => {
    if (event.key === " " && !keepsKey(event.target, " ")) event.preventDefault();
  });
}

// One pointer drags and two pinch.
function watchGestures(on, tap) {
  const pressed = new Map();
  on(canvas, "pointerdown", ({ pointerId, button, offsetX, offsetY }) => {
    if (button) return;
    canvas.setPointerCapture(pointerId);
    pressed.set(pointerId, [offsetX, offsetY]);
  });
  on(canvas, "pointermove", ({ pointerId, pointerType, offsetX: x, offsetY: y }) => {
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
    if (pressed.has(pointerId) && !canvas.classList.contains("dragged")) tap(offsetX, offsetY);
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
}

function watchSize(resized) {
  new ResizeObserver(([{ contentRect }]) => {
    const { width, height } = contentRect;
    Object.assign(view, { width, height });
    Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
    if (view.isFitted) fit();
    resized();
  }).observe(canvas);
}
