"""Rays against known shapes: the part of a sensor that pymunk answers."""

from collections.abc import Sequence

import numpy as np
import pymunk

from evolution.kernels import Floats, Table
from game.worlds.physics import native


class RayCaster:
    """Casts a table of rays, by the C function at `address` or else by the public query."""

    def __init__(self, shapes: Sequence[pymunk.Shape], address: int | None) -> None:
        self._shapes = shapes
        pointers = [] if address is None else list(map(native.shape_address, shapes))
        self.native = address or 0, np.array(pointers, np.int64)
        """The first arguments of `native.run_queries`. The address is 0 if there is none."""

    @classmethod
    def of_discs(cls, radii: Sequence[float]) -> "RayCaster":
        """Discs at the origin. One stands for any number of bodies: shift the ray to meet it."""
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        discs = [pymunk.Circle(body, radius) for radius in radii]
        for disc in discs:
            disc.cache_bb()
        return cls(discs, native.query_address())

    def cast(self, queries: Table, clear: Floats) -> None:
        """Lower `clear[ray]` to the share of each ray that lies before its shape."""
        if self.native[0]:
            native.run_queries(*self.native, queries, clear)
            return
        for ray, shape, start_x, start_y, end_x, end_y in queries.tolist():
            hit = self._shapes[shape].segment_query((start_x, start_y), (end_x, end_y))
            if hit is not None and hit.alpha < clear[ray]:
                clear[ray] = hit.alpha
