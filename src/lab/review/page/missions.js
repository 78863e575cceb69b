// What the bot was trying to do: its plan, and the squads of each mission.

const MISSION_NAMES = { army: "Attack", harass: "Harass", defence: "Defend", escort: "Expand", scout: "Scout", runby: "Runby" };

const squadLink = (id, name) => el("button", { className: "link", value: id }, name);

function describeErrand(game, squad, frame) {
  const here = squadPlace(game, squad, frame);
  const goal = squad.route.length > 0 && baseAt(game, point(squad.route.at(-1)), frame)?.name;
  return `${force(game, squad.units)}, ${squad.state} ${here}${goal && !here.endsWith(goal) ? `, bound for ${goal}` : ""}`;
}

function describeMissions(game, { squads, frame }) {
  const standing = [["Plan", isPlan], ["Larvae", isSpending], ["Army", isArmyStance]].map(([topic, isAbout]) => {
    const latest = game.decisions.findLast((it) => it.frame <= frame && isAbout(it));
    return latest && el("p", { title: latest.reason }, dim(`${topic}: `), latest.choice, dim(` (${clock(latest.frame)})`));
  });
  const largestFirst = squads.toSorted((a, b) => b.units.length - a.units.length);
  const missions = [...new Set(squads.map(({ role }) => role))].sort().flatMap((role) => [
    line(el("b", {}, MISSION_NAMES[role] ?? capital(role))),
    ...largestFirst.filter((it) => it.role === role).map((it) => line(squadLink(it.id, it.name), `: ${describeErrand(game, it, frame)}`)),
  ]);
  return [heading("Missions"), ...standing, ...(missions.length ? missions : [line("No squad is out.")])];
}
