// One picture of the map, bottom layer first, and what a click on it picks.

// The layers of cells are stacked at their own small size, so that only one is scaled to the screen.
function stackBitmaps({ game, layers, bitmaps }, { frame, threats }, areas) {
  const context = bitmaps.stack.getContext("2d", { alpha: false });
  const add = (bitmap, cell = WALK) => {
    if (bitmap) context.drawImage(bitmap, 0, 0, (bitmap.width * cell) / WALK, (bitmap.height * cell) / WALK);
  };
  add(bitmaps.terrain());
  add(bitmaps.creep(frame), TILE);
  if (layers.shows("fog")) add(bitmaps.fog(frame), TILE);
  if (areas && layers.shows("areas")) add(bitmaps.areas(areas));
  for (const reach of REACHES.filter((name) => layers.shows(name))) add(bitmaps.threat(reach, threats));
  if (layers.shows("influence")) {
    add(bitmaps.influence(game.influence[layers.influence.selectedIndex], frame), TILE * game.film.heat_cell_tiles);
  }
  return bitmaps.stack;
}

function drawScene(view, moment) {
  const { game, camera, layers, selection } = view;
  const context = fittedContext(camera.canvas);
  const pen = { context, zoom: camera.zoom, pixel: 1 / camera.zoom };
  camera.apply(context);
  if (game.film) {
    const areas = game.areasAt(moment.frame);
    context.imageSmoothingEnabled = camera.zoom * WALK < 3;
    context.drawImage(stackBitmaps(view, moment, areas), 0, 0, game.width * TILE, game.height * TILE);
    if (areas && layers.shows("areas")) drawBases(pen, areas);
    if (areas && layers.shows("chokes")) drawChokes(pen, areas);
    if (layers.shows("routes")) drawRoutes(pen, game, moment, selection.squad);
  } else {
    drawBareMap(pen, game);
  }
  drawUnits(pen, game, moment, layers);
  drawSelection(pen, game, moment, selection);
  if (layers.shows("routes")) nameSquads(pen, moment, selection.squad);
}

// A replay names its tiles, but only the game's own files say which can be walked on.
function drawBareMap(pen, game) {
  const [width, height] = [game.width * TILE, game.height * TILE];
  pen.context.fillStyle = "#272e37";
  pen.context.fillRect(0, 0, width, height);
  for (let x = 0; x <= width; x += 8 * TILE) drawLine(pen, [[x, 0], [x, height]], "#343c48", { width: 1 });
  for (let y = 0; y <= height; y += 8 * TILE) drawLine(pen, [[0, y], [width, y]], "#343c48", { width: 1 });
}

const findUnit = (moment, id) => [...moment.units, ...moment.remembered].find((unit) => unit.id === id);

function threatsAt(moment, { x, y }) {
  return moment.threats.filter((stamp) => stampCovers(stamp, Math.floor(x / WALK), Math.floor(y / WALK)));
}

function drawSelection(pen, game, moment, { squad, unit, place }) {
  const members = moment.squads.find(({ id }) => id === squad)?.units ?? [];
  for (const marked of [...members, findUnit(moment, unit)].filter(Boolean)) {
    outlineUnit(pen, game.kind(marked.kind), marked, "#ffffff", { margin: pen.pixel });
  }
  if (!place) return;
  for (const stamp of threatsAt(moment, place)) {
    const source = [(stamp.left + stamp.right) / 2, (stamp.top + stamp.bottom) / 2];
    drawLine(pen, [[place.x, place.y], source], COLORS[REACHES[stamp.reach]], { width: 1.2 });
  }
  const arm = 7 * pen.pixel;
  drawLine(pen, [[place.x - arm, place.y], [place.x + arm, place.y]], "#ffffff");
  drawLine(pen, [[place.x, place.y - arm], [place.x, place.y + arm]], "#ffffff");
}

// A squad if one of its members or its name was clicked, else a unit, else just the place.
function pick({ game, camera, layers }, moment, place) {
  const pixel = 1 / camera.zoom;
  const gap = (unit) => {
    const [left, up, right, down] = game.kind(unit.kind).size;
    const dx = Math.max(unit.x - left - place.x, place.x - unit.x - right, 0);
    return Math.hypot(dx, Math.max(unit.y - up - place.y, place.y - unit.y - down, 0));
  };
  const remembered = layers.shows("remembered") ? moment.remembered.filter(({ located }) => located) : [];
  const near = [...moment.units, ...remembered].filter((unit) => gap(unit) <= 4 * pixel);
  const distance = ({ x, y }) => Math.hypot(x - place.x, y - place.y);
  const unit = near.sort((a, b) => distance(a) - distance(b))[0];
  const isNamedHere = (squad) => Math.abs(squad.x - place.x) < 45 * pixel && Math.abs(nameHeight(squad, pixel) - place.y) < 7 * pixel;
  const squad = moment.squads.find((it) => (unit ? it.units.includes(unit) : layers.shows("routes") && isNamedHere(it)));
  if (squad) return { squad: squad.id, unit: unit?.id };
  const isOnMap = place.x >= 0 && place.y >= 0 && place.x < game.width * TILE && place.y < game.height * TILE;
  return isOnMap ? { unit: unit?.id, place, site: moment.ordered.findLast((site) => gap(site) <= 4 * pixel) } : {};
}
