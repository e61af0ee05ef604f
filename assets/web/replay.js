// Reads a replay, whose format docs/files.md describes, and says what was where at any time.

const [X, Y, HEADING, HEALTH] = [0, 1, 2, 3];
const EVENT_FIELDS = ["kind", "tick", "unit", "other", "x", "y", "toX", "toY", "damage"];

/** Returns the columns of a packed array, each of which has `length` values. */
async function unpack(base64, length) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const values = new Int16Array(await new Response(stream).arrayBuffer());
  const columns = [];
  for (let start = 0; start < values.length; start += length) {
    const column = values.subarray(start, start + length);
    for (let row = 1; row < length; row++) column[row] += column[row - 1];
    columns.push(column);
  }
  return columns;
}

/** A recorded battle. Times are in ticks, and may fall between two of them. */
export class Replay {
  /** `file` is a replay file's JSON, and `setting` is what game/storage/films.py adds to it. */
  static async open(file, setting) {
    const rows = file.result.ticks + 1;
    const arrays = [unpack(file.frames, rows), unpack(file.props, rows), unpack(file.events, file.event_count)];
    return new Replay(file, setting, ...(await Promise.all(arrays)));
  }

  constructor(file, setting, frames, props, events) {
    Object.assign(this, { file, setting, frames, props });
    this.ticks = file.result.ticks;
    this.scale = Math.max(...setting.size) / setting.steps;
    this.events = Array.from({ length: file.event_count }, (_, row) => {
      const event = Object.fromEntries(EVENT_FIELDS.map((name, field) => [name, events[field][row]]));
      for (const name of ["x", "y", "toX", "toY"]) event[name] *= this.scale;
      return event;
    });
    this.contest = setting.points.length ? this.#contestPoints() : null;
  }

  /** Returns every soldier, standing or fallen. */
  units(time) {
    const { kits, sides } = this.file;
    return kits.map((kit, index) => {
      const health = this.frames[HEALTH * kits.length + index];
      const side = index < sides[0] ? 0 : 1;
      const place = this.#place(this.frames, kits.length, index, time);
      return { ...place, index, kit, side, health: health[Math.floor(time)] / Math.max(health[0], 1) };
    });
  }

  /** Returns the bolts that are in the air, and the crates that have not sunk. */
  propsAt(time) {
    const { kits, sides, bolt_slots: slots } = this.file;
    const [count, bolts, crates] = [this.props.length / 3, [], []];
    for (let index = 0; index < count; index++) {
      if (this.props[index][Math.floor(time)] < 0) continue;
      const place = this.#place(this.props, count, index, time);
      const owner = Math.floor(index / slots);
      if (index < kits.length * slots) bolts.push({ ...place, kit: kits[owner], side: owner < sides[0] ? 0 : 1 });
      else crates.push(place);
    }
    return { bolts, crates };
  }

  /** Returns the events of one kind, such as "HIT", from the `span` ticks before `time`. */
  recent(kind, time, span = Infinity) {
    const number = this.setting.eventKinds[kind];
    return this.events.filter((event) => event.kind === number && event.tick <= time && event.tick > time - span);
  }

  /** Returns each side's score on a territory map, or else how many of its soldiers are standing. */
  tally(time) {
    if (this.contest) return this.contest[Math.floor(time)].score;
    const standing = this.units(time).filter((unit) => unit.health > 0);
    return [0, 1].map((side) => standing.filter((unit) => unit.side === side).length);
  }

  /** Returns the radius of the safe floor, or null if it has not begun to close. */
  safeRadius(time) {
    const floor = this.setting.floor;
    if (!floor || time <= floor.closes_from) return null;
    const open = (floor.closed_at - time) / (floor.closed_at - floor.closes_from);
    return open > 0 ? Math.max(floor.widest * open, floor.narrowest) : 0;
  }

  #place(columns, count, index, time) {
    const [now, blend] = [Math.floor(time), time % 1];
    const [xs, ys, headings] = [X, Y, HEADING].map((row) => columns[row * count + index]);
    let next = Math.min(now + 1, this.ticks);
    const jump = Math.hypot(xs[next] - xs[now], ys[next] - ys[now]) * this.scale;
    if (xs[next] < 0 || jump > 60) next = now; // it vanishes or respawns, and must not glide
    const half = this.setting.steps;
    const turn = ((headings[next] - headings[now] + 3 * half) % (2 * half)) - half;
    return {
      x: (xs[now] + blend * (xs[next] - xs[now])) * this.scale,
      y: (ys[now] + blend * (ys[next] - ys[now])) * this.scale,
      heading: ((headings[now] + blend * turn) * Math.PI) / half,
    };
  }

  /** Returns the holder of each point, and the score, at every tick of a territory battle. */
  #contestPoints() {
    const { points, pointRadius, captureTicks, ticksPerSecond } = this.setting;
    const [grips, holders, held] = [points.map(() => 0), points.map(() => null), [0, 0]];
    return Array.from({ length: this.ticks + 1 }, (_, tick) => {
      const standing = tick ? this.units(tick).filter((unit) => unit.health > 0) : [];
      points.forEach(([x, y], point) => {
        const inside = standing.filter((unit) => Math.hypot(unit.x - x, unit.y - y) <= pointRadius);
        const lead = inside.reduce((sum, unit) => sum + (unit.side ? -1 : 1), 0);
        const grip = Math.min(Math.max(grips[point] + Math.sign(lead), -captureTicks), captureTicks);
        grips[point] = grip;
        if (grip === 0) holders[point] = null;
        if (Math.abs(grip) === captureTicks) holders[point] = grip < 0 ? 1 : 0;
        if (holders[point] !== null) held[holders[point]] += 1;
      });
      return { holders: [...holders], score: held.map((ticks) => Math.floor(ticks / ticksPerSecond)) };
    });
  }
}
