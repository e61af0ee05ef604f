// Paints what never moves: the ground and its lines, the pits and the walls.

import { WHITE, css, mix, ring } from "./art.js";

export const MARGIN = 22; // the world units that are shown beyond the arena
const [BLOCK_LENGTH, BLOCK_THICKNESS, OUTER_WALL, KERB] = [32, 14, 12, 7];
// The drawings that make up a wall, from the ground up, with their offsets in wall thicknesses.
const COURSES = { "yard/block-shadow": [0.45, 0.6], "yard/block-side": [0, 0.18], "yard/block": [0, -0.14] };

export function paintYard(context, stamp, setting) {
  const [width, height] = setting.size;
  paintGround(context, stamp, setting);
  setting.spawns.forEach(([x, y], side) => stamp(context, "yard/spawn", x, y, { side, opacity: 0.8 }));
  for (const [left, top, right, bottom] of setting.pits) {
    context.fillStyle = "#101115";
    context.fillRect(left, top, right - left, bottom - top);
    for (const edge of edgesOf(left, top, right, bottom, KERB)) repeatAlong(context, stamp, "yard/kerb", edge, KERB);
  }
  paintWalls(context, stamp, edgesOf(0, 0, width, height, OUTER_WALL), OUTER_WALL);
  paintWalls(context, stamp, setting.walls, Math.max(setting.wallThickness, 9));
}

function paintGround(context, stamp, { size: [width, height], terrain }) {
  context.fillStyle = css(terrain.verge);
  context.fillRect(-MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN);
  context.fillStyle = css(terrain.floor);
  context.fillRect(0, 0, width, height);
  context.fillStyle = `rgb(0 0 0 / ${terrain.mown ? 0.03 : 0.07})`;
  const { slab, mown, litter } = terrain;
  for (let x = slab; x < width; x += mown ? 2 * slab : slab) context.fillRect(x, 0, mown ? Math.min(slab, width - x) : 1.5, height);
  for (let y = slab; y < height && !mown; y += slab) context.fillRect(0, y, width, 1.5);
  ring(context, width / 2, height / 2, 0.2 * Math.min(width, height), mix(terrain.floor, WHITE, 0.5), 3.5);
  context.strokeRect(28, 28, width / 2 - 28, height - 56);
  context.strokeRect(width / 2, 28, width / 2 - 28, height - 56);
  for (let n = 1; n < Math.min((width * height) / 16000, 500); n++) {
    // Steps of these two irrational sizes spread the litter evenly, and never in a pattern.
    stamp(context, `yard/${litter[n % litter.length]}`, ((n * 0.754878) % 1) * width, ((n * 0.56984) % 1) * height);
  }
}

function paintWalls(context, stamp, walls, thickness) {
  for (const [name, offset] of Object.entries(COURSES)) {
    const [dx, dy] = offset.map((share) => share * thickness);
    for (const [x, y, toX, toY] of walls) repeatAlong(context, stamp, name, [x + dx, y + dy, toX + dx, toY + dy], thickness);
  }
}

/** Returns the four lines along which a border of this thickness runs round a rectangle. */
function edgesOf(left, top, right, bottom, thickness) {
  const half = thickness / 2;
  [left, top, right, bottom] = [left - half, top - half, right + half, bottom + half];
  return [[left, top, left, bottom], [right, top, right, bottom], [left, top, right, top], [left, bottom, right, bottom]];
}

/** Repeats a drawing along a line, stretched so that a whole number of copies fit. */
function repeatAlong(context, stamp, name, [x, y, toX, toY], thickness) {
  const [heading, length] = [Math.atan2(toY - y, toX - x), Math.hypot(toX - x, toY - y) + thickness];
  const count = Math.max(Math.round(length / (BLOCK_LENGTH * Math.max(thickness / BLOCK_THICKNESS, 0.6))), 1);
  const shape = { heading, size: length / count / BLOCK_LENGTH, height: thickness / BLOCK_THICKNESS };
  for (let n = 0; n < count; n++) {
    const along = (length * (n + 0.5)) / count - thickness / 2;
    stamp(context, name, x + along * Math.cos(heading), y + along * Math.sin(heading), shape);
  }
}
