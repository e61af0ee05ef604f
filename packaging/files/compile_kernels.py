"""Compiles every kernel that play needs. A download's own Python runs this, during the build."""

from drillyard import match_shipped_kernels

if __name__ == "__main__":
    match_shipped_kernels()  # numba reads its settings when it is imported
    from game.modes.duel import warm_up_duel
    from game.storage.moves import load_moves
    from game.training.warmup import warm_up, warm_up_nemesis

    list(warm_up())
    list(warm_up_nemesis())
    list(warm_up_duel(load_moves(), watched=True))
