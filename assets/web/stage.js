// Draws a replay at one moment.

import { ARMOUR, INK, WHITE, css, mix, ring } from "./art.js";
import { MARGIN, paintYard } from "./yard.js";

const DRAWN_RADIUS = 11.8; // the robots are drawn for a body of this radius
const RACKS = [[-12, -12], [12, -12], [-12, 12], [12, 12]]; // where an armoury's suits lie
const [BAT_AT_REST, SWING_TICKS, EFFECT_TICKS] = [1.3, 14, 7];
const EFFECTS = { HIT: "effects/spark", BLOCK: "effects/glint", IMPACT: "effects/puff", PLUNGE: "effects/puff" };

export class Stage {
  constructor(canvas, stamp, replay) {
    Object.assign(this, { canvas, stamp, replay, setting: replay.setting });
    this.context = canvas.getContext("2d");
    this.yard = document.createElement("canvas");
  }

  /** Makes the canvas as large as fits a room of this many CSS pixels, and paints the yard for it. */
  fit(roomAcross, roomDown) {
    const [width, height] = this.setting.size.map((side) => side + 2 * MARGIN);
    const zoom = Math.min(roomAcross / width, roomDown / height);
    const scale = zoom * Math.max(devicePixelRatio, 1.5);
    this.canvas.style.width = `${width * zoom}px`;
    for (const canvas of [this.canvas, this.yard]) {
      Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
      canvas.getContext("2d").setTransform(scale, 0, 0, scale, MARGIN * scale, MARGIN * scale);
    }
    paintYard(this.yard.getContext("2d"), this.stamp, this.setting);
  }

  draw(time) {
    const { context, stamp, replay, setting } = this;
    const [units, { bolts, crates }] = [replay.units(time), replay.propsAt(time)];
    context.drawImage(this.yard, -MARGIN, -MARGIN, ...setting.size.map((side) => side + 2 * MARGIN));
    this.#drawPoints(time);
    this.#drawArmouries(time);
    for (const [x, y] of setting.flags) stamp(context, "yard/flag", x, y);
    const size = Math.max(setting.radius / DRAWN_RADIUS, 0.6);
    for (const { x, y, heading, side } of units.filter((unit) => unit.health <= 0 && !this.#inPit(unit))) {
      stamp(context, "yard/scorch", x, y);
      stamp(context, "robot/wreck", x, y, { heading: heading + Math.PI, side, size: 0.9 * size, opacity: 0.45 });
    }
    this.#drawClosedFloor(time);
    for (const { x, y, heading } of crates) {
      stamp(context, "robot/shadow", x + 4, y + 7, { size: 1.45 });
      stamp(context, "yard/crate", x, y, { heading });
    }
    const swings = new Map(replay.recent("SWING", time, SWING_TICKS).map((swing) => [swing.unit, time - swing.tick]));
    for (const unit of units) if (unit.health > 0) this.#drawRobot(unit, size, swings.get(unit.index));
    for (const { x, y, heading, side, kit } of bolts) {
      stamp(context, "effects/bolt", x, y, { heading, side, size: kit === "long-gun" ? 1.3 : 0.9 });
    }
    this.#drawEffects(time, units);
  }

  #drawRobot({ x, y, heading, side, kit, health }, size, swinging = SWING_TICKS) {
    const { context, stamp } = this;
    const pose = { heading, side, size };
    stamp(context, "robot/shadow", x + 3 * size, y + 5 * size, { size });
    if (kit === "bat") {
      const sweep = 2.4 * Math.sin((Math.PI * swinging) / SWING_TICKS);
      stamp(context, "robot/bat", x, y, { ...pose, heading: heading + BAT_AT_REST - sweep });
    }
    for (const part of [kit === "bat" ? "shield" : kit, `${kit}-body`, side ? "head-square" : "head-round"]) {
      stamp(context, `robot/${part}`, x, y, pose);
    }
    if (health === 1) return;
    context.fillStyle = css(INK);
    context.fillRect(x - 12, y - 20 * size - 2, 24, 4.5);
    context.fillStyle = css(mix(ARMOUR[side], WHITE, health > 1 ? 0.8 : 0.35)); // over 1 is armour
    context.fillRect(x - 11, y - 20 * size - 1, 22 * Math.min(health, 1), 2.5);
  }

  #drawEffects(time, units) {
    const { context, stamp, replay } = this;
    for (const [kind, name] of Object.entries(EFFECTS)) {
      for (const { x, y, tick } of replay.recent(kind, time, EFFECT_TICKS)) {
        const age = (time - tick) / EFFECT_TICKS;
        stamp(context, name, x, y, { heading: tick, size: 0.5 + 0.5 * age, opacity: 1 - age });
      }
    }
    for (const { x, y, toX, toY, unit } of replay.recent("SHOT", time, 2)) {
      Object.assign(context, { strokeStyle: css(ARMOUR[units[unit].side]), lineWidth: 1 });
      context.stroke(new Path2D(`M${x} ${y}L${toX} ${toY}`));
    }
  }

  #drawPoints(time) {
    const { context, replay, setting } = this;
    Object.assign(context, { font: "600 22px Inter, system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    setting.points.forEach(([x, y], point) => {
      const holder = replay.contest[Math.floor(time)].holders[point];
      ring(context, x, y, setting.pointRadius, ARMOUR[holder] ?? WHITE, holder === null ? 3 : 6);
      context.fillStyle = css(INK);
      context.fillText(["Blue", "Orange"][holder] ?? "Open", x, y);
    });
  }

  #drawArmouries(time) {
    const suits = this.replay.recent("ARMOUR", time);
    for (const [x, y] of this.setting.armouries) {
      const left = RACKS.slice(suits.filter(({ toX, toY }) => Math.hypot(toX - x, toY - y) < 5).length);
      this.stamp(this.context, "yard/armoury", x, y, { opacity: left.length ? 1 : 0.45 });
      for (const [dx, dy] of left) this.stamp(this.context, "yard/armour", x + dx, y + dy);
    }
  }

  #drawClosedFloor(time) {
    const [{ context, setting }, radius] = [this, this.replay.safeRadius(time)];
    if (radius === null) return;
    const [arena, outside] = [new Path2D(), new Path2D()];
    arena.rect(0, 0, ...setting.size);
    outside.addPath(arena);
    outside.arc(setting.floor.x, setting.floor.y, radius, 0, 2 * Math.PI);
    context.save();
    context.clip(arena);
    ring(context, setting.floor.x, setting.floor.y, radius, [226, 72, 45], 5);
    Object.assign(context, { globalCompositeOperation: "multiply", fillStyle: "#ffa896" });
    context.fill(outside, "evenodd");
    context.restore();
  }

  #inPit({ x, y }) {
    return this.setting.pits.some(([left, top, right, bottom]) => left <= x && x <= right && top <= y && y <= bottom);
  }
}
