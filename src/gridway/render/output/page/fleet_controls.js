// Handlers for the pointer, keys and buttons of a fleet's page, and the text that it shows.

const CROWDED_FLEET = 100; // With more agents, goals are hidden at first.
let frame = 0;
let playedAt = null; // The clock at the last frame, during play.

const ticksPerSecond = () => 2 ** element("speed").valueAsNumber;

function refresh() {
  updateText();
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    if (playedAt !== null) advance();
    drawFleet();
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

function updateText() {
  const [tick, agent] = [Math.floor(view.time), view.followed];
  const text = agentStyle.clock(tick);
  setText("layer-text", text);
  Object.assign(element("layer"), { value: tick, ariaValueText: text });
  setText("play", playedAt === null ? "Play" : "Pause");
  setText("speed-text", `${ticksPerSecond()} tick${ticksPerSecond() > 1 ? "s" : ""} per second`);
  setText("slice", `Slice ${view.slice} of 0\u2013${slices - 1}`);
  element("pin").hidden = agent === null;
  if (agent === null) {
    setText("cell", "Click or tap an agent to follow it.");
    setText("distance", "");
    return setText("details", "");
  }
  const cells = routes[agent];
  setText("pinned", `Following ${agent}`);
  setText("pinned-reading", `At ${cellText(cells[tick])}`);
  setText("cell", `${agentStyle.name(agent)}, from ${cellText(cells[0])} to ${cellText(cells[makespan])}`);
  setText("distance", cellText(cells[tick]));
  setText("details", agentStyle.details(agent));
}

// Keeps the followed agent in the middle, unless the whole map is visible.
function centreFollowed() {
  if (view.followed === null) return;
  const { slice, x, y } = agentPosition(view.followed);
  view.slice = slice;
  if (!view.isFitted) pan(view.width / 2 - x, view.height / 2 - y);
}

function follow(agent) {
  view.followed = agent === null ? null : (agent + agents) % agents;
  centreFollowed();
}

function showTick(tick) {
  playedAt = null;
  view.time = clamp(tick, 0, makespan);
  centreFollowed();
}

function togglePlay() {
  if (playedAt !== null) return showTick(Math.round(view.time));
  if (view.time === makespan) showTick(0);
  playedAt = performance.now();
}

// A tab that was hidden continues from where it stopped.
function advance() {
  const now = performance.now();
  showTick(view.time + (Math.min(now - playedAt, 250) / 1000) * ticksPerSecond());
  if (view.time < makespan) playedAt = now;
  refresh();
}

function zoomAt(x, y, factor) {
  zoomAbout(x, y, factor);
  centreFollowed();
}

const zoom = (factor) => zoomAt(view.width / 2, view.height / 2, factor);
const changeSlice = (change) => (view.slice = clamp(view.slice + change, 0, slices - 1));

const KEYS = {
  ...VIEW_KEYS,
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  " ": togglePlay,
  ",": () => showTick(Math.ceil(view.time) - 1),
  ".": () => showTick(Math.floor(view.time) + 1),
  home: () => showTick(0),
  end: () => showTick(makespan),
  n: () => follow((view.followed ?? -1) + 1),
  p: () => follow((view.followed ?? 0) - 1),
  g: () => element("go").select(),
  escape: () => follow(null),
  ...(is3d && { pageup: () => changeSlice(-1), pagedown: () => changeSlice(1) }),
};

// A number that is too large stops following. Otherwise the agent of its first digits would stay selected.
function followTyped(text) {
  const isAgent = /^\s*\d+\s*$/.test(text) && Number(text) < agents;
  follow(isAgent ? Number(text) : null);
  return isAgent;
}

watchKeys(on, KEYS);
watchGestures(on, (x, y) => follow(agentAt(x, y)), zoomAt);
watchBox(on, followTyped, `Give a number from 0 to ${agents - 1}.`);

on(element("layer"), "input", ({ target }) => showTick(target.valueAsNumber));
on(element("unpin"), "click", () => {
  follow(null);
  canvas.focus(); // The button is gone.
});
const BUTTONS = {
  play: " ",
  "layer-back": ",",
  "layer-on": ".",
  "zoom-in": "+",
  "zoom-out": "-",
  "zoom-fit": 0,
  "slice-back": "pageup",
  "slice-on": "pagedown",
};
for (const [id, key] of Object.entries(BUTTONS)) on(element(id), "click", () => KEYS[key]());
for (const id of ["speed", "show-goals"]) element(id).addEventListener("input", refresh);

setText("summary", joined(contents.shape.join("\u00d7"), `${contents.moves} moves`, wraps.includes(true) && "wrapped", contents.fleet.cost));
element("go").placeholder = `0 to ${agents - 1}`;
element("layer").max = makespan;
element("show-goals").checked = agents <= CROWDED_FLEET;
element("show-goals").parentElement.hidden = !hasGoals;
element("shown").hidden = !hasGoals && !contents.hiddenWalls;
fillSlices();
view.slice = agentPosition(0).slice;
watchSize(refresh);
