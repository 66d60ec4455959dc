// The text around the picture. Names come from users, so they are always set as text and never as HTML.

const MAX_LISTED = 200;
const MAX_VISITS = 5;
const EVENT_NAMES = { collect: "item", break: "broken wall", slide: "end of slide" };
const AXES = is3d ? "slice, row, col" : "row, col";

const wholeFormat = new Intl.NumberFormat("en");
const realFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 10 });
function numberText(number) {
  const size = Math.abs(number);
  if (size >= 1e16 || (size > 0 && size < 1e-6)) return Number(number.toPrecision(10)).toExponential();
  return (Number.isInteger(number) ? wholeFormat : realFormat).format(number);
}
const amountText = (amount, { rounded }) =>
  rounded ? `about ${numberText(Number(amount.toPrecision(3)))}` : numberText(amount);
const stepsText = (steps) => `${numberText(steps)} step${steps === 1 ? "" : "s"}`;
const progressText = (step) => (travelled ? `length ${numberText(travelled[step])}` : `step ${numberText(step)}`);
const joined = (...parts) => parts.filter(Boolean).join(" \u00b7 ");
const cellText = (cell) => `(${placeOf(cell).slice(is3d ? 0 : 1).join(", ")})`;
const markText = ({ role, name }) => `${role} ${name}`.trim();
const isNumbered = ({ role }) => role === "item" || role === "portal";
const numberedText = (mark) => (isNumbered(mark) ? `${mark.role} ${mark.label}`.trim() : markText(mark));

// An item or a portal has the number that it has on the map.
function eventText({ kind, name, step }) {
  const role = EVENT_NAMES[kind] ?? kind;
  const ends = route.cells.subarray(kind === "portal" ? step - 1 : step, step + 1);
  const isItsMark = (mark) => mark.role === role && mark.label && ends.every((cell) => mark.cells.includes(cell));
  const number = isNumbered({ role }) ? marks.find(isItsMark)?.label : null;
  return `${role} ${name ?? number ?? ""}`.trim();
}

function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// An unchanged text is left alone, or a screen reader would say it again.
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

// The route's ends and events, or without a route the marks.
const waypoints = route
  ? [
      { step: 0, text: "start" },
      ...route.events.map((event) => ({ step: event.step, text: eventText(event) })),
      { step: route.cells.length - 1, text: route.partial ? "end, short of the goal" : "end" },
    ].map((point) => ({ ...point, cell: route.cells[point.step] }))
  : marks.toReversed().flatMap((mark) => Array.from(mark.cells.slice(0, MAX_LISTED), (cell) => ({ cell })));

function fillScale(id, stops, min, max) {
  const scale = element(id);
  scale.hidden = false;
  scale.style.setProperty("--ramp", `linear-gradient(to right, ${stops})`);
  [scale.firstChild.textContent, scale.lastChild.textContent] = [min, max];
}

function fillLegend() {
  // Numbered items share one line, and so do portals.
  const listed = new Map(marks.toReversed().map((mark) => [markText(mark), mark]));
  for (const [text, mark] of [...listed].slice(0, 24)) {
    const icon = Object.assign(make("canvas"), { width: 66, height: 66 });
    drawBadge(icon.getContext("2d"), 33, 33, 25, mark);
    element("legend").append(make("li", icon, text));
  }
  const fog = visible ? [{ name: "not visible", tint: cssOf(fogged(pixelFrom(palette.FLOOR))) }] : [];
  for (const { name, tint } of [...surfaces, ...fog]) {
    const icon = Object.assign(make("canvas"), { width: 66, height: 66 });
    Object.assign(icon.getContext("2d"), { fillStyle: tint }).fillRect(8, 8, 50, 50);
    element("legend").append(make("li", icon, name));
  }
}

// A long list is shown a part at a time.
function fillEvents(first) {
  const rows = waypoints.slice(first, first + MAX_LISTED).map(({ step, text }, offset) => {
    const button = Object.assign(make("button", text, make("span", progressText(step))), { value: first + offset });
    button.style.borderColor = legColour(route.legs.findIndex(({ last }) => last >= step));
    return make("li", button);
  });
  const later = waypoints.length - first - rows.length;
  if (first) rows.unshift(make("li", `${numberText(first)} earlier, which P steps through`));
  if (later) rows.push(make("li", `and ${numberText(later)} more, which N steps through`));
  element("events").replaceChildren(...rows);
}

function fillSlices() {
  element("slices").hidden = !is3d;
  document.body.classList.toggle("deep", is3d);
  setText("hidden-walls", contents.hiddenWalls);
}

function fillPanel() {
  setText("summary", joined(
    contents.shape.join("\u00d7"),
    `${contents.moves} moves`,
    wraps.includes(true) && "wrapped",
    travelled && `line of length ${numberText(route.cost)}`,
    route && !travelled && `route of cost ${numberText(route.cost)} in ${stepsText(route.cells.length - 1)}`,
    route?.partial && "short of the goal",
  ));
  setText("reason", contents.noRoute ?? "");
  element("no-route").hidden = !contents.noRoute;
  setText("measure", contents.meaning.measure);
  setText("caveat", contents.meaning.caveat);
  element("caveat").hidden = !contents.meaning.caveat;
  element("go").placeholder = AXES;
  fillSlices();
  element("player").hidden = element("show-heat").parentNode.hidden = view.layer < 0;
  // By default, distances do not cover a chessboard, terrain, ice or a visibility mask.
  element("show-heat").checked = contents.fieldGiven || !(contents.jumps || hasTerrain || surfaces.length || visible);
  element("show-route").parentNode.hidden = !route;
  element("shown").hidden = view.layer < 0 && !marks.length && !surfaces.length && !visible && !contents.hiddenWalls;
  element("layer").max = view.layer;
  if (view.layer >= 0) fillScale("heat-scale", palette.HEAT, numberText(Math.min(field.layers[0], 0)), numberText(field.layers.at(-1)));
  element("terrain").hidden = !hasTerrain;
  if (hasTerrain) {
    fillScale("terrain-scale", palette.TERRAIN, ...costRange.map((cost) => amountText(cost, contents.costs)));
  }
  fillLegend();
  element("story").hidden = !route?.events.length;
  if (route?.events.length) fillEvents(0);
}

// Lists the steps at which the route visits a cell. The step of a selected event comes first.
function visitsText(cell, chosen) {
  if (travelled) return route.cells.includes(cell) && "on the line";
  const steps = [];
  for (let step = -1; (step = route.cells.indexOf(cell, step + 1)) >= 0; ) if (step !== chosen) steps.push(step);
  const listed = steps.slice(0, MAX_VISITS).map(numberText);
  if (steps.length > MAX_VISITS) listed.push(`${numberText(steps.length - MAX_VISITS)} more`);
  const others = steps.length && `step${steps.length > 1 ? "s" : ""} ${new Intl.ListFormat("en").format(listed)}`;
  if (chosen === null) return others && `on the route at ${others}`;
  return joined(`on the route at step ${numberText(chosen)}`, others && `also at ${others}`);
}

function climbText(cell, chosen) {
  const step = chosen ?? route.cells.findIndex((at, step) => at === cell && climbOf(at, route.cells[step + 1] ?? at));
  const next = route.cells[step + 1] ?? cell;
  const climb = step >= 0 && climbOf(cell, next);
  return climb && `goes ${climb > 0 ? "down" : "up"} to slice ${placeOf(next)[0]}`;
}

// "No route" is shown only if it is true of the maze, and not merely of a field that leaves out some routes.
function unreachedText(cell) {
  if (walls[cell]) return "Wall";
  if (!field) return "Open";
  if (field.limited || contents.meaning.ignoresBreaks) return "Not reached";
  if (field.ruled && contents.surfaces.ice) return "No route rests here";
  return route?.cells.includes(cell) ? "Not reached" : "No route";
}

// The panel may have been scrolled to something else.
function revealReading() {
  const [panel, reading] = [element("panel"), element("reading")];
  const [frame, box] = [panel, reading].map((one) => one.getBoundingClientRect());
  if (box.top < frame.top || box.bottom > frame.bottom) panel.scrollTop += box.top - frame.top;
}

function describeCell() {
  const { cell, trail, step, isPinned } = view;
  element("pin").hidden = !isPinned;
  if (isPinned) setText("pinned", joined(`Pinned ${cellText(cell)}`, step !== null && progressText(step)));
  if (cell === null) {
    setText("cell", "Point at a cell or tap it. Press ? for the keys.");
    setText("distance", "");
    return setText("details", "");
  }
  const distance = trail.length ? numberText(field.distance[cell]) : unreachedText(cell);
  const { ignored, ignoresBreaks } = contents.meaning;
  const ignoring = ignored && (trail.length || ignoresBreaks) && `ignores ${ignored}`;
  setText("pinned-reading", joined(trail.length ? `Distance ${distance}` : distance, ignoring && "rules ignored"));
  setText("cell", cellText(cell));
  setText("distance", distance);
  setText("details", joined(
    ignoring,
    trail.length && !field.ruled && stepsText(trail.length - 1),
    trail.length && walls[cell] && "wall",
    ...new Set(marks.filter((mark) => mark.cells.includes(cell)).map(numberedText)),
    ...surfaces.filter(({ mask }) => mask[cell]).map(({ name }) => name),
    visible && (visible[cell] ? "visible" : "not visible"),
    costs && !walls[cell] && `costs ${amountText(costs[cell], contents.costs)} to enter`,
    deadlines && Number.isFinite(deadlines[cell]) && `deadline ${amountText(deadlines[cell], contents.deadlines)}`,
    opens?.[cell] > 0 && (opens[cell] < Infinity ? `opens at ${amountText(opens[cell], contents.opens)}` : "never opens"),
    route && visitsText(cell, step),
    route && is3d && climbText(cell, step),
  ));
}

function markEvent(number) {
  element("events").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (number === null || element("story").hidden) return;
  const row = () => element("events").querySelector(`[value="${number}"]`);
  if (!row()) fillEvents(number - (number % MAX_LISTED));
  row().setAttribute("aria-current", "true");
  row().scrollIntoView({ block: "nearest" });
}

function describeLayer() {
  setText("slice", `Slice ${view.slice} of 0\u2013${slices - 1}`);
  if (view.layer < 0) return;
  const [distance, layer, count] = [field.layers[view.layer], view.layer + 1, field.layers.length].map(numberText);
  const text = joined(`Distance ${distance}`, `layer ${layer} of ${count}`);
  setText("layer-text", text);
  Object.assign(element("layer"), { value: view.layer, ariaValueText: text });
}
