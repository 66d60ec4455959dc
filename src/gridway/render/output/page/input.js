// Input handling shared by all pages. `on` is the page's function for adding a listener that redraws.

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

// A focused control handles the keys that it needs. A button that was only clicked handles none.
function keepsKey(target, key) {
  if (target.id === "go") return true;
  if (target.id === "layer") return /^(arrow|page)/.test(key);
  if (target.id === "speed") return /^(arrow|page|home|end)/.test(key);
  if (key === " ") return hasTabbed && target.matches("button, [type=checkbox], summary");
  const isInPanel = target.id === "panel" || (hasTabbed && element("panel").contains(target));
  return isInPanel && /^(arrowup|arrowdown|page|home|end)/.test(key);
}

function watchKeys(on, keys) {
  document.addEventListener("pointerdown", () => (hasTabbed = false));
  on(document, "keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    const key = event.key.toLowerCase();
    hasTabbed ||= key === "tab";
    if (ctrlKey || metaKey || altKey || !Object.hasOwn(keys, key) || keepsKey(target, key)) return;
    event.preventDefault();
    keys[key](shiftKey ? 10 : 1);
  });
  // Firefox activates a control on the keyup of Space, even if the keydown was cancelled.
  document.addEventListener("keyup", (event) => {
    if (event.key === " " && !keepsKey(event.target, " ")) event.preventDefault();
  });
}

// The box reacts to every keystroke, since a phone's number pad has no Enter key. It is cleared when it loses focus.
// `choose` takes the text and returns whether it is valid.
function watchBox(on, choose, advice) {
  const box = element("go");
  const advise = (text) => {
    box.setCustomValidity(text);
    setText("advice", text);
  };
  on(box, "input", () => advise(!box.value.trim() || choose(box.value) ? "" : advice));
  on(box, "keydown", ({ key }) => {
    if (key === "Escape" || (key === "Enter" && box.validity.valid)) canvas.focus();
  });
  on(box, "blur", () => {
    box.value = "";
    advise("");
  });
  // A drag, or on some phones a tap on a button, does not move the focus.
  document.addEventListener("pointerdown", ({ target }) => target === box || box.blur());
}

// One pointer drags and two pinch. `zoomAt` takes a point and a factor.
function watchGestures(on, tap, zoomAt) {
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
    zoomAt((x + other[0]) / 2, (y + other[1]) / 2, gapTo(x, y) / gapTo(oldX, oldY));
  });
  on(canvas, "pointerup", ({ pointerId, offsetX, offsetY }) => {
    if (pressed.has(pointerId) && !canvas.classList.contains("dragged")) {
      tap(offsetX, offsetY);
      revealReading();
    }
  });
  on(canvas, "lostpointercapture", ({ pointerId }) => {
    pressed.delete(pointerId);
    if (!pressed.size) canvas.classList.remove("dragged");
  });
  on(canvas, "wheel", (event) => {
    event.preventDefault();
    // A touchpad's pinch arrives as small turns of the wheel with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
    zoomAt(event.offsetX, event.offsetY, Math.exp(-clamp(pixels, -300, 300) / 400));
  });
}

// Keeps the centre of the view in place on a resize, such as when a phone is rotated.
function watchSize(resized) {
  new ResizeObserver(([{ contentRect }]) => {
    const { width, height } = contentRect;
    const shift = [(width - view.width) / 2, (height - view.height) / 2];
    Object.assign(view, { width, height });
    Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
    if (view.isFitted) fit();
    else pan(...shift);
    resized();
  }).observe(canvas);
}
