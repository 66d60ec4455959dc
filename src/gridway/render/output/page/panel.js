// The words around the picture. Names come from users, so they are only ever set as text.

const MOST_LISTED = 200;
const MOST_VISITS = 5;
const EVENT_NAMES = { collect: "collected", break: "broken wall", slide: "end of slide" };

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
const cellText = (cell) => `(${placeOf(cell).slice(isDeep ? 0 : 1).join(", ")})`;
const markText = ({ role, name }) => `${role} ${name}`.trim();
const eventText = ({ kind, name }) => `${EVENT_NAMES[kind] ?? kind} ${name ?? ""}`.trim();

function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// An unchanged text is left alone, or a screen reader would say it again.
function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

// The route's ends and events, or without a route the marks.
const waypoints = route
  ? [
      { step: 0, text: "start" },
      ...route.events.map((event) => ({ step: event.step, text: eventText(event) })),
      { step: route.cells.length - 1, text: route.partial ? "end, short of the goal" : "end" },
    ].map((point) => ({ ...point, cell: route.cells[point.step] }))
  : marks.toReversed().flatMap((mark) => Array.from(mark.cells.slice(0, MOST_LISTED), (cell) => ({ cell })));

function fillScale(id, stops, least, most) {
  const scale = element(id);
  scale.hidden = false;
  scale.style.setProperty("--ramp", `linear-gradient(to right, ${stops})`);
  [scale.firstChild.textContent, scale.lastChild.textContent] = [least, most];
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

function fillEvents(choose) {
  element("story").hidden = !route?.events.length;
  if (element("story").hidden) return;
  waypoints.slice(0, MOST_LISTED).forEach(({ step, text }, number) => {
    const button = make("button", text, make("span", progressText(step)));
    button.style.borderColor = legColour(route.legs.findIndex(({ last }) => last >= step));
    button.addEventListener("click", () => choose(number));
    element("events").append(make("li", button));
  });
  const unlisted = waypoints.length - MOST_LISTED;
  if (unlisted > 0) element("events").append(make("li", `and ${numberText(unlisted)} more, which N steps through`));
}

function fillPanel() {
  say("summary", joined(
    contents.shape.join("\u00d7"),
    `${contents.moves} moves`,
    wraps.includes(true) && "wrapped",
    travelled && `line of length ${numberText(route.cost)}`,
    route && !travelled && `route of cost ${numberText(route.cost)} in ${stepsText(route.cells.length - 1)}`,
    route?.partial && "short of the goal",
  ));
  say("reason", contents.noRoute ?? "");
  element("no-route").hidden = !contents.noRoute;
  say("measure", contents.meaning.measure);
  say("caveat", contents.meaning.caveat);
  element("caveat").hidden = !contents.meaning.caveat;
  element("go").placeholder = isDeep ? "slice, row, col" : "row, col";
  element("slices").hidden = !isDeep;
  document.body.classList.toggle("deep", isDeep);
  element("player").hidden = element("show-heat").parentNode.hidden = view.layer < 0;
  // Unasked, distances do not cover a chessboard, terrain, ice or what is visible.
  element("show-heat").checked = contents.fieldGiven || !(contents.jumps || hasTerrain || surfaces.length || visible);
  element("show-route").parentNode.hidden = !route;
  element("shown").hidden = view.layer < 0 && !marks.length && !surfaces.length && !visible;
  element("layer").max = view.layer;
  if (view.layer >= 0) fillScale("heat-scale", palette.HEAT, numberText(Math.min(field.layers[0], 0)), numberText(field.layers.at(-1)));
  element("terrain").hidden = !hasTerrain;
  if (hasTerrain) {
    fillScale("terrain-scale", palette.TERRAIN, ...costRange.map((cost) => amountText(cost, contents.costs)));
  }
  fillLegend();
}

// When the route is at a cell. An event's own step comes first, and the other visits after it.
function visitsText(cell, chosen) {
  if (travelled) return route.cells.includes(cell) && "on the line";
  const steps = [];
  for (let step = -1; (step = route.cells.indexOf(cell, step + 1)) >= 0; ) if (step !== chosen) steps.push(step);
  const listed = steps.slice(0, MOST_VISITS).map(numberText);
  if (steps.length > MOST_VISITS) listed.push(`${numberText(steps.length - MOST_VISITS)} more`);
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

function tellCell() {
  const { cell, trail, step, isPinned } = view;
  element("pin").hidden = !isPinned;
  if (isPinned) say("pinned", joined(`Pinned ${cellText(cell)}`, step !== null && progressText(step)));
  if (cell === null) {
    say("cell", "Point at a cell or tap it. Press ? for the keys.");
    say("distance", "");
    return say("details", "");
  }
  const noRoute = field?.ruled && contents.surfaces.ice ? "No route rests here" : "No route";
  const unreached = !field ? "Open" : field.limited ? "Not reached" : noRoute;
  say("cell", cellText(cell));
  say("distance", trail.length ? numberText(field.distance[cell]) : walls[cell] ? "Wall" : unreached);
  say("details", joined(
    trail.length && !field.ruled && stepsText(trail.length - 1),
    trail.length && !field.ruled && contents.meaning.caveat && "rules ignored",
    trail.length && walls[cell] && "wall",
    ...new Set(marks.filter((mark) => mark.cells.includes(cell)).map(markText)),
    ...surfaces.filter(({ mask }) => mask[cell]).map(({ name }) => name),
    visible && (visible[cell] ? "visible" : "not visible"),
    costs && !walls[cell] && `costs ${amountText(costs[cell], contents.costs)} to enter`,
    deadlines && Number.isFinite(deadlines[cell]) && `deadline ${amountText(deadlines[cell], contents.deadlines)}`,
    route && visitsText(cell, step),
    route && isDeep && climbText(cell, step),
  ));
}

function markEvent(number) {
  element("events").querySelector("[aria-current]")?.removeAttribute("aria-current");
  element("events").querySelectorAll("button")[number]?.setAttribute("aria-current", "true");
}

function tellLayer() {
  say("slice", `Slice ${view.slice} of 0\u2013${slices - 1}`);
  if (view.layer < 0) return;
  const [distance, layer, count] = [field.layers[view.layer], view.layer + 1, field.layers.length].map(numberText);
  const text = joined(`Distance ${distance}`, `layer ${layer} of ${count}`);
  say("layer-text", text);
  Object.assign(element("layer"), { value: view.layer, ariaValueText: text });
}
