// The squads: what each is called, who was in it, and where it was.

class Squads {
  constructor({ plans, trails }) {
    this.plans = plans;
    this.trails = new Tracks(trails, ["x", "y"]);
  }

  // By its first role, so that it has one name in every list and at every time.
  name(id) {
    return `${capital(this.plans[id]?.[0][1].role ?? "squad")} ${id}`;
  }

  // Once the squad is over, its last plan.
  planAt(id, frame) {
    return valueAt(this.plans[id] ?? [], frame);
  }

  // `inSight` holds the units by id.
  at(frame, inSight) {
    return this.trails.at(frame).map(({ id, x, y }) => {
      const plan = this.planAt(id, frame);
      const units = plan.members.map((member) => inSight.get(member)).filter(Boolean);
      // The middle of the overlords may be far from any of them.
      const isScattered = units.length > 0 && 2 * units.filter((unit) => distance(unit, { x, y }) < 12 * TILE).length <= units.length;
      const anchor = isScattered ? nearest(units, { x, y }) : { x, y };
      return { ...plan, x: anchor.x, y: anchor.y, name: this.name(id), units, isScattered };
    });
  }
}

// Those that are alive, even if the squad has since been taken into another.
function membersOf(game, moment, id) {
  const members = new Set(game.squads?.planAt(id, moment.frame)?.members);
  return moment.units.filter((unit) => members.has(unit.id));
}

// The mean of those near the median, which moves smoothly and ignores stragglers.
function middleOf(units) {
  if (!units.length) return undefined;
  const median = (axis) => units.map((unit) => unit[axis]).sort((a, b) => a - b)[units.length >> 1];
  const core = nearest(units, { x: median("x"), y: median("y") });
  const near = units.filter((unit) => distance(unit, core) < 8 * TILE);
  const mean = (axis) => near.reduce((sum, unit) => sum + unit[axis], 0) / near.length;
  return { x: mean("x"), y: mean("y") };
}

const squadPlace = (game, squad, frame) => (squad.isScattered ? "in several places" : placeName(game, squad, frame));

const reachAgainst = (game, units) => (units.length && units.every(({ kind }) => game.kind(kind).flies) ? "air" : "ground");

// The squad's runby that is under way, or else its latest.
function runbyOf(game, squad, frame) {
  return game.film.runbys.findLast((runby) => runby.squad === squad && runby.start_frame <= frame);
}

// The first route that the squad had once it set out.
function launchRoute(game, runby) {
  const plans = game.squads.plans[runby.squad] ?? [];
  return plans.find(([frame, plan]) => frame >= runby.start_frame && plan.route.length)?.[1].route ?? [];
}
