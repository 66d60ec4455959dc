// A fleet's agents: their positions at any time, and how they are drawn.

const { agents, makespan, hasGoals } = contents.fleet;
const agentCells = await unpackCells(contents.fleet.strides);
const routes = Array.from({ length: agents }, (_, agent) =>
  agentCells.subarray(agent * (makespan + 1), (agent + 1) * (makespan + 1)),
);
const arrivals = routes.map((cells) => cells.findLastIndex((cell) => cell !== cells[makespan]) + 1);
const agentColour = (agent) => palette.AGENTS[agent % palette.AGENTS.length];
const agentRadius = () => Math.max(view.size * 0.36, 2);

Object.assign(view, { time: 0, followed: null }); // Time is in ticks, and has a fraction during play.

// How agents look and are described. A puzzle's page replaces these.
const agentStyle = {
  name: (agent) => `Agent ${agent}`,
  clock(tick) {
    const arrived = arrivals.filter((arrival) => arrival <= tick).length;
    return joined(`Tick ${numberText(tick)} of ${numberText(makespan)}`, hasGoals && `${numberText(arrived)} arrived`);
  },
  details(agent) {
    const [cells, arrival] = [routes[agent], arrivals[agent]];
    const waits = cells.subarray(0, arrival).filter((cell, at) => cell === cells[at + 1]).length;
    return joined(`${hasGoals ? "Arrives" : "Last moves"} at tick ${numberText(arrival)}`, waits && `waits ${numberText(waits)}`);
  },
  drawBackground() {},
  draw: drawAgent,
};

// Returns an agent's slice and screen position. At a wrapped edge, it leaves on one side and enters on the other.
function agentPosition(agent, time = view.time) {
  const [from, to] = [placeOf(routes[agent][Math.floor(time)]), placeOf(routes[agent][Math.ceil(time)])];
  const right = screenX(to[1], to[2]) - screenX(from[1], from[2]) - lapOf(from, to, 2) * view.size;
  const down = screenY(to[1]) - screenY(from[1]) - lapOf(from, to, 1) * view.size * ROW_PITCH;
  const [slice, row, col] = time % 1 < 0.5 ? from : to;
  const past = time - Math.round(time);
  return { slice, x: screenX(row, col) + right * past, y: screenY(row) + down * past };
}

function agentAt(x, y) {
  let [nearest, nearestGap] = [null, Math.max(view.size * 0.6, 12)];
  for (let agent = 0; agent < agents; agent++) {
    const place = agentPosition(agent);
    const gap = Math.hypot(place.x - x, place.y - y);
    if (place.slice === view.slice && gap < nearestGap) [nearest, nearestGap] = [agent, gap];
  }
  return nearest;
}

function drawAgent(agent, radius, isGoal) {
  const { slice, x, y } = agentPosition(agent, isGoal ? makespan : view.time);
  if (slice !== view.slice || !isOnScreen(x, y, radius)) return;
  const colour = agentColour(agent);
  Object.assign(pen, { fillStyle: isGoal ? palette.PAPER : colour, strokeStyle: isGoal ? colour : palette.PAPER });
  pen.lineWidth = Math.max(0.7, radius / 8);
  pen.beginPath();
  if (isGoal) pen.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  else pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  if (isGoal || radius >= 5) pen.stroke();
  if (radius < 6 || (isGoal && view.time >= arrivals[agent])) return;
  pen.fillStyle = pen.strokeStyle;
  pen.fillText(agent, x, y + 0.38 * radius, 1.6 * radius);
}

function drawAgents(numbers, radius, showsGoals) {
  Object.assign(pen, { font: `600 ${1.05 * radius}px system-ui, sans-serif`, textAlign: "center" });
  if (hasGoals && showsGoals) for (const agent of numbers) agentStyle.draw(agent, radius, true);
  for (const agent of numbers) agentStyle.draw(agent, radius, false);
}

// The part of the route already walked is dotted, and the rest is solid.
function drawFollowed(agent) {
  const [cells, tick, width] = [routes[agent], Math.floor(view.time), lineWidth()];
  const ahead = traceSteps(cells, tick, arrivals[agent]);
  strokeSteps(traceSteps(cells, 0, tick), agentColour(agent), width * 0.7, [0, width * 1.5]);
  strokeSteps(ahead, palette.PAPER, width + 2);
  strokeSteps(ahead, agentColour(agent), width);
  drawAgents([agent], Math.max(agentRadius(), 10), true);
  if (is3d) drawClimbs(cells, agentColour(agent));
}

function drawFleet() {
  if (!canvas.width || !canvas.height) return;
  pen.setTransform(canvas.width / view.width, 0, 0, canvas.height / view.height, 0, 0);
  pen.clearRect(0, 0, view.width, view.height);
  drawCells();
  agentStyle.drawBackground(agentRadius());
  pen.globalAlpha = view.followed === null ? 1 : 0.4;
  drawAgents([...routes.keys()], agentRadius(), element("show-goals").checked);
  pen.globalAlpha = 1;
  if (view.followed !== null) drawFollowed(view.followed);
}
