"""The senses of an NPC in Fight or Flight, and the kernels that compute them.

Saved brains refer to senses by name, so a released sense must never change.
"""

import math

from evolution.kernels import Flags, Floats, Ints, Row, Table, kernel
from game.worlds.geometry import angle_of, as_seen_by, bearing_to, length, wrapped
from game.worlds.melee.state import BOT, NPCS, RULES, Task
from game.worlds.physics.sightlines import fan

RAYS = fan([-45, -22.5, 0, 22.5, 45])
RAY_LENGTH = 50.0
_BAT_DISC = (9.0, 21.0)  # the bat as a disc for the rays: its radius, and distance from the bot
DISCS = (RULES.radius, _BAT_DISC[0])
"""The radii of the discs that rays are cast at: a body, and the bat."""
_BODY, _BAT = 0, 1
MOST_QUERIES = NPCS * len(RAYS) * (NPCS + 1)
"""The most ray queries in one trial: each NPC's rays, at the bot, the bat and three teammates."""

_MATES = range(1, NPCS + 1)
PAPER_SENSES = {
    "bot.heading": "Bot's heading",
    "bot.bearing": "Bot's bearing",
    "bot.reeling": "Bot is reeling",
    "bot.facing_me": "Bot faces me",
    "self.hurt": "I was hit",
    "team.hurt": "We were hit",
    "self.scored": "I hit the bot",
    "team.scored": "We hit the bot",
    **{f"mate{n}.heading": f"NPC {n} heading" for n in _MATES},
    **{f"mate{n}.bearing": f"NPC {n} bearing" for n in _MATES},
    **{f"mate{n}.scored": f"NPC {n} scored" for n in _MATES},
    **{
        f"ray{n}.{what}": f"Ray {n}: {what}"
        for what in ("bot", "mate", "bat")
        for n in range(1, len(RAYS) + 1)
    },
}
EXTRA_SENSES = {
    "bot.close": "Bot is close",
    "bot.armed": "Bot has a bat",
    "bot.sees_me_at": "My side of bot",
    "bot.attention": "Bot looks at me",
    "bot.targets_me": "Bot wants me",
}
"""Senses that are not in the Fight or Flight paper.

`bot.armed` and `bot.targets_me` give away the task.
"""

CHASE_SENSES = {
    "bot.going_ahead": "Bot moves my way",
    "bot.going_right": "Bot moves right",
    "bot.coming": "Bot comes at me",
    "bot.passing": "Bot passes me",
    "cut.ahead": "Short cut ahead",
    "cut.right": "Short cut right",
    "cut.near": "Short cut is near",
}
"""Senses for chasing a person, who need not face the way they run.

The `cut` senses locate a point ahead of the bot, where an NPC could cut it off.
"""

DRILL_SENSES = tuple(
    f"{what}.{part}" for what in ("enemy", "friends") for part in ("ahead", "right", "near")
)
"""The senses of the arena's drills that mean the same here, with the bot as the enemy."""

STARTING_SENSES = (*DRILL_SENSES, *EXTRA_SENSES, "bot.reeling", "bot.facing_me")
"""The senses that a brain is linked to from the start. Mutation can link the others."""

MIRROR_NEGATED_SENSES = frozenset(
    {
        "bot.sees_me_at",
        "bot.passing",
        *(name for name in PAPER_SENSES if name.endswith(("heading", "bearing"))),
    }
)
"""The senses of Fight or Flight that change sign when left and right are swapped."""

OFFERED_SENSES = (*PAPER_SENSES, *EXTRA_SENSES, *DRILL_SENSES)
"""The senses that a squad may link to in a drill. A scripted bot calls for no chase senses."""

CHANNELS = (*OFFERED_SENSES, *CHASE_SENSES)

(
    _BOT_HEADING, _BOT_BEARING, _BOT_REELING, _FACING_ME,
    _SELF_HURT, _TEAM_HURT, _SELF_SCORED, _TEAM_SCORED,
) = range(8)  # fmt: skip
_MATE_HEADING, _MATE_BEARING, _MATE_SCORED = (
    CHANNELS.index(f"mate1.{part}") for part in ("heading", "bearing", "scored")
)
_RAY_BOT, _RAY_MATE, _RAY_BAT = (CHANNELS.index(f"ray1.{what}") for what in ("bot", "mate", "bat"))
_CLOSE, _ARMED, _SEES_ME_AT, _ATTENTION, _TARGETS_ME = map(CHANNELS.index, EXTRA_SENSES)
_ENEMY, _FRIENDS = CHANNELS.index("enemy.ahead"), CHANNELS.index("friends.ahead")
_GOING_AHEAD, _GOING_RIGHT, _COMING, _PASSING, _CUT, _, _ = map(CHANNELS.index, CHASE_SENSES)
# The `cut` point is where the bot will be after this share of the time that the NPC would need to
# reach the bot's present position.
_LEAD = 0.8


@kernel
def sense(
    trials: Table, fighters: Table, reads: Flags, senses: Floats, queries: Table, cells: Ints
) -> int:
    """Fill in `senses` (fields, channels, NPCS), and return the number of ray queries listed.

    A costly sense is skipped unless `reads` (teams, channels) says that the trial's team uses it.
    The rays for pymunk to cast go in `queries`, and `cells` gets each ray's index in the flattened
    `senses`. Every ray sense reads 0 until `feel_rays` writes the results.
    """
    count = 0
    for index, trial in enumerate(trials):
        if not trial.live:
            continue
        team, wanted = fighters[index], reads[trial.team]
        bot = team[BOT]
        hurt = scored = False
        for npc in range(NPCS):
            hurt |= team[npc].hurt_at == trial.tick
            scored |= team[npc].scored_at == trial.tick
        for npc in range(NPCS):
            me, out = team[npc], senses[index, :, npc]
            if me.health <= 0:
                continue
            out[_SELF_HURT], out[_TEAM_HURT] = me.hurt_at == trial.tick, hurt
            out[_SELF_SCORED], out[_TEAM_SCORED] = me.scored_at == trial.tick, scored
            out[_TARGETS_ME] = trial.task == Task.FIGHT and trial.quarry == npc
            out[_ARMED] = trial.task == Task.FIGHT
            _sense_bot(me, bot, wanted, out)
            _sense_chase(me, bot, out)
            _sense_team(team, npc, trial.tick, wanted, out)

            first = index * senses.shape[1] * NPCS + npc
            for ray in range(_RAY_BOT, _RAY_BAT + len(RAYS)):
                out[ray] = 0.0
            for other in range(NPCS + 1 + (trial.task == Task.FIGHT)):
                thing = team[min(other, BOT)]
                x, y, disc = thing.x, thing.y, _BODY
                channel = _RAY_MATE if other < BOT else _RAY_BOT
                if other > BOT:
                    x, y = x + _BAT_DISC[1] * trial.bat_x, y + _BAT_DISC[1] * trial.bat_y
                    disc, channel = _BAT, _RAY_BAT
                near = (x - me.x) ** 2 + (y - me.y) ** 2 < (RAY_LENGTH + RULES.radius) ** 2
                if near and other != npc and thing.health > 0:
                    rays, cell = wanted[channel:], first + channel * NPCS
                    count = _aim_rays(me, x, y, disc, rays, cell, queries, cells, count)
    return count


@kernel
def feel_rays(clear: Floats, cells: Ints, senses: Floats) -> None:
    """Set the sense of each ray that hit to 1, and reset `clear` to 1 for the next tick.

    `clear` is the share of each ray's length that was unobstructed, and `cells` is each ray's index
    in `senses`, which is flat here.
    """
    for ray in range(len(clear)):
        if clear[ray] < 1.0:
            senses[cells[ray]], clear[ray] = 1.0, 1.0


@kernel
def _sense_bot(me: Row, bot: Row, wanted: Flags, out: Floats) -> None:
    out[_BOT_HEADING] = wrapped(bot.heading - me.heading) / math.pi
    out[_BOT_REELING] = bot.reeling > 0
    before_bot, beside_bot = as_seen_by(bot, me.x, me.y)
    out[_FACING_ME] = before_bot > 0.0
    if wanted[_BOT_BEARING]:
        ahead, right = as_seen_by(me, bot.x, bot.y)
        out[_BOT_BEARING] = angle_of(ahead, right) / math.pi
    if wanted[_SEES_ME_AT] or wanted[_ATTENTION]:
        out[_SEES_ME_AT] = angle_of(before_bot, beside_bot) / math.pi
        out[_ATTENTION] = 1.0 - 2.0 * abs(out[_SEES_ME_AT])
    if wanted[_CLOSE]:
        out[_CLOSE] = max(-1.0, 1.0 - (length(before_bot, beside_bot) - 20.0) / 60.0)
    if wanted[_ENEMY] or wanted[_ENEMY + 1] or wanted[_ENEMY + 2]:
        bearing_to(me, bot.x, bot.y, out[_ENEMY:])


@kernel
def _sense_chase(me: Row, bot: Row, out: Floats) -> None:
    x, y = bot.drive_x / RULES.speed, bot.drive_y / RULES.speed
    to_x, to_y = me.x - bot.x, me.y - bot.y
    away = max(length(to_x, to_y), 1.0)
    out[_GOING_AHEAD], out[_GOING_RIGHT] = as_seen_by(me, me.x + x, me.y + y)
    out[_COMING], out[_PASSING] = (x * to_x + y * to_y) / away, (x * to_y - y * to_x) / away
    lead = 0.0 if bot.reeling else _LEAD * away
    bearing_to(me, bot.x + lead * x, bot.y + lead * y, out[_CUT:])


@kernel
def _sense_team(team: Table, npc: int, tick: int, wanted: Flags, out: Floats) -> None:
    me = team[npc]
    x = y = standing = 0.0
    for other in range(NPCS):
        mate = team[other]
        out[_MATE_SCORED + other] = mate.scored_at == tick
        out[_MATE_HEADING + other] = out[_MATE_BEARING + other] = 0.0
        if mate.health <= 0:
            continue
        x, y, standing = x + mate.x, y + mate.y, standing + 1
        if other != npc and wanted[_MATE_HEADING + other]:
            out[_MATE_HEADING + other] = wrapped(mate.heading - me.heading) / math.pi
        if other != npc and wanted[_MATE_BEARING + other]:
            ahead, right = as_seen_by(me, mate.x, mate.y)
            out[_MATE_BEARING + other] = angle_of(ahead, right) / math.pi
    out[_FRIENDS] = out[_FRIENDS + 1] = out[_FRIENDS + 2] = 0.0
    if standing > 1 and (wanted[_FRIENDS] or wanted[_FRIENDS + 1] or wanted[_FRIENDS + 2]):
        bearing_to(me, x / standing, y / standing, out[_FRIENDS:])


@kernel
def _aim_rays(
    me: Row,
    x: float,
    y: float,
    disc: int,
    wanted: Flags,
    first_cell: int,
    queries: Table,
    cells: Ints,
    count: int,
) -> int:
    """Add a query for each wanted ray that passes near the disc at (x, y). Return the new `count`.

    A query's coordinates have the disc at the origin, and `me` facing +x.
    """
    radius = DISCS[disc]
    ahead, right = as_seen_by(me, x, y)
    for ray in range(len(RAYS)):
        along, across = RAYS[ray, 0], RAYS[ray, 1]
        if not wanted[ray] or abs(right * along - ahead * across) > radius:
            continue
        if ahead * along + right * across > -radius:
            query = queries[count]
            query.ray, query.shape, cells[count] = count, disc, first_cell + ray * NPCS
            query.start_x, query.start_y = -ahead, -right
            query.end_x, query.end_y = RAY_LENGTH * along - ahead, RAY_LENGTH * across - right
            count += 1
    return count
