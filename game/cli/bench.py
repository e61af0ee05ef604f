"""`drillyard bench`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from game.cli import arguments
from game.cli.arguments import Json
from game.cli.console import progress_bar, show
from game.lab import benchmarks, command_speed
from game.training.warmup import warm_up

# Each figure's key in --json, its label, its format and its target.
_ROWS = {
    "drill_ticks_per_second": ("train yardstick, ticks a CPU second", "{:,.0f}", ""),
    "baseline_ticks_per_second": ("... the usual way", "{:,.0f}", ""),
    "drill_speedup": ("... times the usual way", "{:.1f}", "at least 45"),
    "tournament_ticks_per_second": ("tournament, ticks a CPU second", "{:,.0f}", ""),
    "tournament_speedup": ("... times the other checkout's", "{:.2f}", "2, beside 8bf563f"),
    "sides_two_core_speedup": ("Sides on two cores, beside one", "{:.2f}", "at least 1.8"),
    "sides_two_core_ceiling": ("... two separate runs at once", "{:.2f}", ""),
    "public_rays_share": ("Drill with the public ray query, share of speed", "{:.0%}", ""),
    "bare_steps_per_second": ("Bare pymunk steps a second", "{:,.0f}", ""),
    "share_of_bare_step": ("... the drill's share of that", "{:.0%}", ""),
    "scrimmage_ticks_per_second": ("Scrimmage on depot, ticks a second", "{:,.0f}", ""),
    "scrimmage_share_of_drill": ("... as a share of the drill's", "{:.0%}", "at least 33%"),
    "open_scrimmage_share_of_drill": ("... on parade", "{:.0%}", "at least 33%"),
    "milestone_cost": ("Cost of four milestones, beside none", "{:.2f}", "at most 2"),
    "milestone_cost_on_one_core": ("... on one core", "{:.1f}", ""),
    "soldier_cost_500": ("Cost of a soldier among 500, beside 50", "{:.2f}", "at most 2"),
    "soldier_cost_2000": ("... among 2,000", "{:.2f}", "at most 2"),
    "public_rays_soldier_cost_500": ("... 500, with the public ray query", "{:.2f}", ""),
    "public_rays_soldier_cost_2000": ("... 2,000, with the public ray query", "{:.2f}", ""),
    "bout_steps_per_second": ("Fight or Flight, steps a second", "{:,.0f}", "at least 350,000"),
    "battle_50_ticks_per_second": (
        "Battle, 50 a side, ticks a second",
        "{:,.0f}",
        "at least 3,000",
    ),
    "battle_500_ticks_per_second": ("... 500 a side", "{:,.0f}", "at least 100"),
    "duel_frames_per_second": ("Duel, frames a second", "{:,.0f}", "at least 5,000,000"),
    "pole_steps_per_second": ("Pole balancing, steps a second", "{:,.0f}", ""),
    "pole_speedup": ("... times the usual way", "{:.0f}", "at least 30"),
    "r2_50_us": ("R2 contributions of 50, µs", "{:,.0f}", ""),
    "r2_500_us": ("... of 500", "{:,.0f}", ""),
    "r2_5000_us": ("... of 5,000", "{:,.0f}", ""),
    "r2_exponent": ("... exponent of growth", "{:.2f}", "about 1"),
    "evolve_two_core_speedup": ("evolve on two cores, beside one", "{:.2f}", "at least 1.7"),
    "two_core_ceiling": ("... two separate runs at once", "{:.2f}", ""),
    "battle_frame_ms": ("Drawn frame of a battle, ms", "{:.2f}", "under 16.7"),
    "frame_ms": ("Drawn frame, ms", "{:.2f}", "under 8"),
    "public_rays_frame_ms": ("... with the public ray query", "{:.2f}", "under 8"),
    "milestone_frame_ms": ("... with four milestones, slowest 1%", "{:.2f}", "under 16.7"),
    "milestone_max_frame_ms": ("... the mean at Max", "{:.2f}", "under 16.7"),
    "milestone_max_slowest_frame_ms": ("... the slowest 1% at Max", "{:.2f}", ""),
    "scrimmage_max_frame_ms": ("... a scrimmage's mean at Max", "{:.2f}", "under 16.7"),
    "drill_frame_1080p_ms": ("At 1920 × 1080, a drill's frame, ms", "{:.2f}", "under 8"),
    "scrimmage_frame_1080p_ms": ("... a scrimmage's", "{:.2f}", "under 8"),
    "battle_frame_1080p_ms": ("... a battle's", "{:.2f}", "under 8"),
    "drill_frame_4k_ms": ("At 3840 × 2160, a drill's frame, ms", "{:.2f}", "under 14"),
    "scrimmage_frame_4k_ms": ("... a scrimmage's", "{:.2f}", "under 14"),
    "battle_frame_4k_ms": ("... a battle's", "{:.2f}", "under 14"),
    "warm_start_seconds": ("Warm start to the menu, s", "{:.2f}", "under 2"),
    "first_menu_seconds": ("First start to the menu, s", "{:.1f}", "at most 5"),
    "first_lesson_seconds": ("... to the first lesson", "{:.1f}", "at most 15"),
    "compile_seconds": ("... to all but the duel and Nemesis", "{:.1f}", "at most 30"),
    "peak_memory_mb": ("Peak memory of the window's process, MB", "{:.0f}", "under 500"),
}


def bench(
    seed: Annotated[int, typer.Option(min=0, help="Seeds the workloads.")] = 0,
    only: Annotated[
        list[str] | None, typer.Option(metavar="PART", help="A part to measure; may be repeated.")
    ] = None,
    beside: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", exists=True, file_okay=False, help="A checkout to compare with."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure the game's speed on this machine."""
    arguments.require_extra("dev", "neat")
    arguments.require_extra("envs", "gymnasium")
    from game.ui import benchmark as window

    def frames() -> dict[str, float]:
        level = benchmarks.yardstick_level()
        with benchmarks.public_rays():
            public = window.frame_time(level, seed)
        scrimmage = benchmarks.scrimmage("depot", seed)
        return {
            "frame_ms": window.frame_time(level, seed),
            **window.milestone_frame_times(benchmarks.with_four_milestones(seed), seed),
            "scrimmage_max_frame_ms": window.max_frame_time(scrimmage, seed),
            "battle_frame_ms": window.battle_frame_time(seed),
            "public_rays_frame_ms": public,
        }

    parts: dict[str, Callable[[], dict[str, float]]] = {
        "drill": lambda: command_speed.training_speed(seed) | benchmarks.drill_costs(seed),
        "tournament": lambda: command_speed.tournament_speed(seed, beside),
        "sides": lambda: benchmarks.sides_scaling(seed),
        "scrimmages": lambda: benchmarks.scrimmage_speed(seed),
        "milestones": lambda: benchmarks.milestone_cost(seed),
        "squads": lambda: benchmarks.drill_scaling(seed),
        "melee": lambda: benchmarks.melee_speed(seed),
        "battles": lambda: benchmarks.battle_speed(seed),
        "poles": lambda: benchmarks.pole_speed(seed) | benchmarks.r2_growth(seed),
        "evolve": lambda: benchmarks.evolve_scaling(seed),
        "duel": lambda: benchmarks.duel_speed(seed),
        "frames": frames,
        "memory": window.peak_memory,
        "large-frames": lambda: window.large_frame_times(seed),
        "starting": window.start_times,
    }
    parts = {name: parts[name] for name in arguments.choices("part", only or parts, parts)}
    figures: dict[str, float] = {}
    with progress_bar("Measuring", len(parts)) as advance:
        advance(0, "compiling")
        list(warm_up())
        for name, part in parts.items():
            advance(0, name)
            figures |= part()
            advance(1, "")
    rows = [
        [label, form.format(figures[key]), target]
        for key, (label, form, target) in _ROWS.items()
        if key in figures
    ]
    show(as_json, figures, table=[["", "Measured", "Target"], *rows])
