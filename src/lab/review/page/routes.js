// Drawing what squads planned and where they went, and the chokes and bases they plan over.

// A squad that is not selected shows only its last half minute.
const TRAIL_FRAMES = 720;

function drawLine({ context, pixel }, points, color, { width = 1.5, dash = [], opacity = 1 } = {}) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  Object.assign(context, { strokeStyle: color, lineWidth: width * pixel, lineJoin: "round", globalAlpha: opacity });
  context.setLineDash(dash.map((length) => length * pixel));
  context.stroke();
  context.setLineDash([]);
  context.globalAlpha = 1;
}

// The middle of a scattered squad leaps when a member joins or dies, which is no way that it went.
function drawTrail(pen, points, style) {
  const isLeap = (index) => Math.hypot(points[index][0] - points[index - 1][0], points[index][1] - points[index - 1][1]) > 6 * TILE;
  for (let start = 0, end = 1; start < points.length; end++) {
    if (end < points.length && !isLeap(end)) continue;
    drawLine(pen, points.slice(start, end), COLORS.actual, style);
    start = end;
  }
}

// The squad's runby that is under way, or else its latest.
function runbyOf(game, squad, frame) {
  return game.film.runbys.findLast((runby) => runby.squad === squad && runby.start_frame <= frame);
}

// The first route that the squad had once it committed.
function launchRoute(game, runby) {
  const plans = game.film.squads.plans[runby.squad] ?? [];
  return plans.find(([frame, plan]) => frame >= runby.start_frame && plan.route.length)?.[1].route ?? [];
}

function drawRoutes(pen, game, moment, selected) {
  if (selected !== undefined) {
    const runby = runbyOf(game, selected, moment.frame);
    if (runby) drawLine(pen, launchRoute(game, runby), COLORS.planned, { width: 6, opacity: 0.22 });
    const from = runby?.start_frame ?? moment.frame - 4 * TRAIL_FRAMES;
    drawTrail(pen, game.trails.path(selected, from, moment.frame), { width: 2 });
  }
  for (const squad of moment.squads) {
    const isSelected = squad.id === selected;
    const style = isSelected ? { width: 2 } : { width: 1.2, opacity: 0.65 };
    if (!isSelected) drawTrail(pen, game.trails.path(squad.id, moment.frame - TRAIL_FRAMES, moment.frame), style);
    drawLine(pen, squad.route, COLORS.planned, { ...style, dash: [6, 4] });
  }
}

const squadName = ({ role, id }) => `${capital(role)} ${id}`;

// A squad's name stands above the members that are near its middle.
function nameHeight(squad, pixel) {
  const near = squad.units.filter(({ x, y }) => Math.hypot(x - squad.x, y - squad.y) < 4 * TILE);
  return near.reduce((top, { y }) => Math.min(top, y), squad.y) - 14 - 10 * pixel;
}

function nameSquads(pen, moment, selected) {
  const taken = [];
  for (const squad of moment.squads.toSorted((a, b) => (b.id === selected) - (a.id === selected))) {
    const overlaps = ({ x, y }) => Math.abs(x - squad.x) < 110 * pen.pixel && Math.abs(y - squad.y) < 13 * pen.pixel;
    if (taken.some(overlaps)) continue;
    taken.push(squad);
    const color = squad.id === selected ? COLORS.planned : "#ffffff";
    drawLabel(pen, `${squadName(squad)}: ${squad.state}`, squad.x, nameHeight(squad, pen.pixel), color);
  }
}

function drawChokes(pen, areas) {
  for (const { ends, center, blocked } of areas.chokes) {
    drawLine(pen, [ends[0], center, ends[1]], COLORS.choke, { width: 3, dash: blocked ? [2, 2] : [] });
  }
}

function drawBases({ context, pixel }, areas) {
  for (const { tile, start } of areas.bases) {
    Object.assign(context, { strokeStyle: "#ffffff", lineWidth: (start ? 2 : 1) * pixel });
    context.strokeRect(tile[0] * TILE, tile[1] * TILE, 4 * TILE, 3 * TILE);
  }
}
