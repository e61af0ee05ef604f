"""`drillyard lab`: one subcommand for each experiment."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from game.cli import arguments
from game.cli.arguments import Json, Out
from game.cli.console import INTERRUPTED, progress_bar, say, show
from game.cli.outputs import check_outputs
from game.cli.workers import Cluster, ClusterKey, Jobs, run_on_workers
from game.lab.annbot import VARIANTS, AnnBotStudy
from game.lab.arms_race import ArmsRaceStudy
from game.lab.duels import DuelStudy
from game.lab.experiment import Experiment
from game.lab.fight_or_flight import FightOrFlightStudy
from game.lab.gym import TASKS, GymStudy
from game.lab.habits import OPPONENTS, HabitStudy
from game.lab.learning import TRAINING_PLANS, LearningStudy
from game.lab.live_melee import LiveMeleeStudy
from game.lab.milestones import CHANCES, POOLS, MilestoneStudy
from game.lab.missions import WAYS, CampaignStudy
from game.lab.nemesis import NemesisStudy
from game.lab.night import NightStudy
from game.lab.orders import OrdersStudy
from game.lab.poles import ALGORITHMS, PAPER, POPULATIONS, PoleStudy
from game.lab.rehearsal import RehearsalStudy
from game.lab.reviews import ReviewStudy
from game.lab.squads import TRIALS
from game.lab.study import ExperimentRunner
from game.lab.tactics import TacticsStudy
from game.lab.words import WordsStudy
from game.lab.xor import XorStudy
from game.modes.waves import WAVE_KINDS
from game.storage.campaign import missions
from game.storage.catalogue import BATTLE_MAPS, MAPS
from game.storage.library import find_team
from game.storage.places import home
from game.storage.teams import encode_team
from game.training.curriculum import METHODS
from game.training.learners import LEARNERS

app = typer.Typer(
    help="Run an experiment on all cores. Run it again to resume it.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Seconds = Annotated[int, typer.Option(min=20, help="Game time to train for, on each drill.")]


def _conduct(
    experiment: Experiment,
    *,
    runs: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="Seeded runs of each condition.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The first run's; the rest count up.")] = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    cluster_key: ClusterKey = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Run or resume `experiment`, and report on it. Every subcommand takes these options."""
    for module in ("matplotlib", "neat", "psutil", "scipy"):
        arguments.require_extra("lab", module)
    folder = out or home() / "lab" / experiment.name
    check_outputs([folder / "runs.csv"], [])
    study = ExperimentRunner(experiment, range(seed, seed + (runs or experiment.runs)), folder)
    if study.finished:
        say(f"Resuming: {study.finished} of {len(study.jobs)} runs are already in {folder}")
    bar = progress_bar(experiment.name, len(study.jobs), study.finished)
    if status := run_on_workers(
        study.complete, bar, experiment.warm_up, jobs, cluster, cluster_key
    ):
        say(
            f"{'Stopped' if status == INTERRUPTED else 'The workers were lost'}. {study.finished} "
            f"of {len(study.jobs)} runs are saved in {folder}; the same command resumes."
        )
        raise typer.Exit(status)
    findings = study.report()
    figures = {"runs": len(study.jobs), **findings.figures, "out": str(folder)}
    show(as_json, figures, [*findings.notes, f"Results are in {folder}"], findings.table)


def _subcommand(design: Callable[..., Experiment]) -> None:
    """Register a `lab` subcommand that runs the experiment that `design` returns.

    The subcommand takes the options of `design`, followed by the shared options of `_conduct`.
    """
    own = inspect.signature(design).parameters
    _, *shared = inspect.signature(_conduct).parameters.values()

    def command(**options: Any) -> None:
        _conduct(design(**{name: options.pop(name) for name in own}), **options)

    vars(command)["__signature__"] = inspect.Signature([*own.values(), *shared])
    app.command(design.__name__.replace("_", "-"), help=design.__doc__)(command)


@_subcommand
def learning(
    seconds: Annotated[
        int | None, typer.Option(min=5, help="Train for this long, by default on flag and enemy.")
    ] = None,
    drill: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(TRAINING_PLANS)}; may be repeated."),
    ] = None,
    learner: Annotated[str, typer.Option(metavar="NAME", help="mirrored or paper.")] = "mirrored",
) -> Experiment:
    """How fast squads learn each drill, whether the skill travels, and if the panel is right."""
    usual = ("flag", "enemy") if seconds else TRAINING_PLANS
    [learner] = arguments.choices("learner", [learner], LEARNERS)
    return LearningStudy(
        arguments.choices("drill", drill or usual, TRAINING_PLANS), learner, seconds
    )


@_subcommand
def milestones(
    seconds: Seconds = 240,
    pool: Annotated[
        list[int] | None, typer.Option(min=1, max=50, help="A pool size; may be repeated.")
    ] = None,
    chance: Annotated[
        list[float] | None, typer.Option(min=0.01, max=1, help="A probability; may be repeated.")
    ] = None,
) -> Experiment:
    """The milestoning paper's study: which pools and probabilities keep the flag skill?"""
    return MilestoneStudy(
        seconds, tuple(sorted({*(pool or POOLS)})), tuple(sorted({*(chance or CHANCES)}))
    )


@_subcommand
def rehearsal(seconds: Seconds = 240) -> Experiment:
    """Five skills in a row, with and without rehearsal: how many of the squad keep each?"""
    return RehearsalStudy(seconds)


@_subcommand
def tactics(
    level: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(BATTLE_MAPS)}; may be repeated."),
    ] = None,
    trial: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(TRIALS)}; may be repeated."),
    ] = None,
    rival: Annotated[
        str, typer.Option(metavar="TEAM", help="The team that the trials train against.")
    ] = "rifles",
    seconds: Seconds = 3_600,
) -> Experiment:
    """How far does training go, do kits matter less, and do wired brains beat built-in teams?"""
    trials, maps = (trial or (), level or ()) if trial or level else (TRIALS, BATTLE_MAPS)
    return TacticsStudy(
        arguments.choices("trial", trials, TRIALS),
        arguments.choices("level", maps, BATTLE_MAPS),
        seconds,
        bytes(encode_team(arguments.open_team(find_team(rival)))),
    )


@_subcommand
def orders(
    level: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A built-in map; may be repeated.")
    ] = None,
    rival: Annotated[
        str, typer.Option(metavar="TEAM", help="The team that plans against the camper.")
    ] = "rifles",
) -> Experiment:
    """Do soldiers obey, what are an opening and a commander worth, and does training still win?"""
    team = encode_team(arguments.open_team(find_team(rival)))
    return OrdersStudy(arguments.choices("level", level or MAPS, MAPS), bytes(team))


@_subcommand
def review() -> Experiment:
    """Does a review find a planted weakness, and does following its advice pay?"""
    return ReviewStudy()


@_subcommand
def campaign(
    mission: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Such as wall; may be repeated.")
    ] = None,
    twists: Annotated[bool, typer.Option("--twists", help="Try their solutions too.")] = False,
    way: Annotated[
        list[str] | None,
        typer.Option("--way", metavar="WAY", help=f"Only these, of {', '.join(WAYS)}."),
    ] = None,
) -> Experiment:
    """Does each mission's stored solution win, and does the one obvious slider fail?"""
    keys = [each.key for each in missions()]
    ways = arguments.choices("way", [*(way or ["goal", "obvious"]), *["twist"] * twists], WAYS)
    return CampaignStudy(arguments.choices("mission", mission or keys, keys), ways)


@_subcommand
def arms_race(
    rounds: Annotated[int, typer.Option(min=1, help="Stop a run once it has won so many.")] = 10,
) -> Experiment:
    """Does a player who follows reviews and picks openings win more rounds than a lazy one?"""
    return ArmsRaceStudy(rounds)


@_subcommand
def words(seconds: Seconds = 300) -> Experiment:
    """Are a brain's plain words true? Blank the senses that each sentence names, and see."""
    return WordsStudy(seconds)


@_subcommand
def fight_or_flight(
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(METHODS)}; may be repeated."),
    ] = None,
    generations: Annotated[int, typer.Option(min=1, help="When to give a run up.")] = 300,
) -> Experiment:
    """Which methods beat the bot at full speed. By default 1mode, mode-mutation and best."""
    chosen = method or ["1mode", "mode-mutation", "best"]
    return FightOrFlightStudy(arguments.choices("method", chosen, METHODS), generations)


@_subcommand
def live_bouts() -> Experiment:
    """How soon rtNEAT meets the damage goals of Fight and Flight, with the bot at 40% speed."""
    return LiveMeleeStudy()


@_subcommand
def poles(
    algorithm: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(ALGORITHMS)}; may be repeated."),
    ] = None,
    population: Annotated[
        list[int] | None, typer.Option(min=2, max=2_000, help="May be repeated.")
    ] = None,
    evaluations: Annotated[int, typer.Option(min=1, help="When a run ends.")] = 15_000,
    velocities: Annotated[bool, typer.Option(help="Whether the networks sense speeds.")] = True,
    until_solved: Annotated[
        bool, typer.Option("--until-solved", help="End a run as soon as it succeeds.")
    ] = False,
    memory: Annotated[
        int | None,
        typer.Option(
            min=0, max=20, help="Memory neurons to start with.", show_default="2 without velocities"
        ),
    ] = None,
) -> Experiment:
    """The multi-objective NEAT paper's study. By default its six algorithms and three sizes."""
    names = arguments.choices("algorithm", algorithm or PAPER, ALGORITHMS)
    sizes = tuple(sorted({*(population or POPULATIONS)}))
    memory = (0 if velocities else 2) if memory is None else memory
    return PoleStudy(names, sizes, evaluations, velocities, until_solved, memory)


@_subcommand
def xor() -> Experiment:
    """How many evaluations our NEAT and neat-python take to solve exclusive or."""
    return XorStudy()


@_subcommand
def gym(
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(TASKS)}; may be repeated."),
    ] = None,
    evaluations: Annotated[int, typer.Option(min=1, help="When to give a run up.")] = 5_000,
) -> Experiment:
    """How soon our nNEAT and neat-python solve three of Gymnasium's classic tasks."""
    arguments.require_extra("envs", "gymnasium")
    return GymStudy(arguments.choices("task", task or TASKS, TASKS), evaluations)


@_subcommand
def duel() -> Experiment:
    """The duel's bots against each other, and the built-in networks against each bot."""
    return DuelStudy()


@_subcommand
def habits(
    opponent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A built-in pack or fighter; may be repeated."),
    ] = None,
) -> Experiment:
    """Do the packs and the fighters hold up against what a person tries first?"""
    return HabitStudy(arguments.choices("opponent", opponent or OPPONENTS, OPPONENTS))


@_subcommand
def annbot(
    variant: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(VARIANTS)}; may be repeated."),
    ] = None,
    generations: Annotated[int, typer.Option(min=1, help="331 is 5,000 evaluations.")] = 331,
) -> Experiment:
    """What ANNBot needs in order to win: a forecast past the delay, or the paper's cheap shots."""
    return AnnBotStudy(arguments.choices("variant", variant or VARIANTS, VARIANTS), generations)


@_subcommand
def nemesis(
    weapon: Annotated[str, typer.Option(metavar="NAME", help="bat or gun.")] = "bat",
) -> Experiment:
    """Five waves against each of some scripted players: does the squad learn that player?"""
    return NemesisStudy(*arguments.choices("weapon", [weapon], WAVE_KINDS))


@_subcommand
def night(
    minutes: Annotated[int, typer.Option(min=2, help="Game minutes.")] = 600,
) -> Experiment:
    """Ten game hours of switches, edits and milestones: memory, network size and tick rate."""
    return NightStudy(minutes)
