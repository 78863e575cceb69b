// Playing, pausing and scrubbing, by the buttons and by the keys.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
const SECOND = Math.round(1000 / FRAME_MS);

class Transport {
  constructor(view) {
    Object.assign(this, { view, isPlaying: false });
    const { game, camera } = view;
    byId("speed").append(...SPEEDS.map((speed) => el("option", { value: speed, selected: speed === 4 }, `${speed}×`)));
    byId("play").onclick = () => this.toggle();
    Object.assign(byId("scrubber"), { max: game.lastFrame, oninput: (event) => view.seek(event.target.valueAsNumber) });
    byId("zoom-in").onclick = () => camera.zoomBy(1.5);
    byId("zoom-out").onclick = () => camera.zoomBy(1 / 1.5);
    byId("zoom-fit").onclick = () => camera.fit();
    for (const { start_frame: start, end_frame: end } of game.film?.runbys ?? []) {
      const mark = byId("marks").appendChild(el("i", { title: `Runby at ${clock(start)}` }));
      const share = (frames) => `${clamp((100 * frames) / game.frames, 0, 100)}%`;
      Object.assign(mark.style, { left: share(start), width: share(Math.min(end, game.frames) - start) });
    }
    document.onkeydown = (event) => this.press(event);
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    this.lastTick = undefined;
    if (this.isPlaying && this.view.frame >= this.view.game.lastFrame) this.view.seek(0);
    this.view.changed();
  }

  // Called before each picture, with the browser's clock.
  tick(now) {
    const { view } = this;
    if (this.isPlaying) {
      // A hidden tab gets no ticks, and should not leap on its return.
      const elapsed = Math.min(now - (this.lastTick ?? now), 250);
      view.seek(view.frame + (elapsed * byId("speed").value) / FRAME_MS);
      this.lastTick = now;
      this.isPlaying = view.frame < view.game.lastFrame;
    }
    const frame = Math.floor(view.frame);
    byId("play").textContent = this.isPlaying ? "Pause" : "Play";
    byId("scrubber").value = frame;
    byId("clock").replaceChildren(el("b", {}, clock(frame)), dim(` / ${clock(view.game.frames)} · frame ${frame}`));
  }

  changeSpeed(step) {
    byId("speed").selectedIndex = clamp(byId("speed").selectedIndex + step, 0, SPEEDS.length - 1);
  }

  otherRunby(direction) {
    const { view } = this;
    const distance = (runby) => direction * (runby.start_frame + BELIEF_LAG - view.frame);
    const [nearest] = (view.game.film?.runbys ?? []).filter((it) => distance(it) > 0).sort((a, b) => distance(a) - distance(b));
    if (nearest) showRunby(view, nearest);
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { view } = this;
    const step = (frames) => view.seek(Math.floor(view.frame) + frames);
    const stride = event.shiftKey ? 10 * SECOND : SECOND;
    const actions = {
      " ": () => this.toggle(),
      arrowleft: () => step(-stride),
      arrowright: () => step(stride),
      ",": () => step(-1),
      ".": () => step(1),
      home: () => view.seek(0),
      end: () => view.seek(Infinity),
      "[": () => this.changeSpeed(-1),
      "]": () => this.changeSpeed(1),
      p: () => this.otherRunby(-1),
      n: () => this.otherRunby(1),
      "+": () => byId("zoom-in").click(),
      "=": () => byId("zoom-in").click(),
      "-": () => byId("zoom-out").click(),
      0: () => view.camera.fit(),
      escape: () => view.select({}),
    };
    const key = event.key.toLowerCase();
    const action = /^[1-9]$/.test(key) ? () => view.layers.toggleNumber(Number(key)) : actions[key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
