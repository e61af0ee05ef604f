"""Casts rays against given shapes. This is the part of a sensor that pymunk computes."""

from collections.abc import Sequence

import numpy as np
import pymunk

from evolution.kernels import Floats, Table
from game.worlds.physics import native


class RayCaster:
    """Casts a table of rays, with the C function at `address` or else pymunk's public query."""

    def __init__(self, shapes: Sequence[pymunk.Shape], address: int | None) -> None:
        self._shapes = shapes
        for shape in shapes:
            shape.cache_bb()  # a shape that is in no space has not yet worked out where it is
        pointers = [] if address is None else list(map(native.shape_address, shapes))
        self.native = address or 0, np.array(pointers, np.int64)
        """The first arguments of `native.run_queries`. The address is 0 if there is none."""

    @classmethod
    def of_discs(cls, radii: Sequence[float]) -> "RayCaster":
        """Return a caster for discs with these `radii`, all centred on the origin.

        One disc can stand for any number of bodies: subtract a body's position from the ray.
        """
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        return cls([pymunk.Circle(body, radius) for radius in radii], native.query_address())

    def cast(self, queries: Table, clear: Floats) -> None:
        """For each query, lower `clear[ray]` to the share of the ray that lies before the shape."""
        if self.native[0]:
            native.run_queries(*self.native, queries, clear)
            return
        for ray, shape, start_x, start_y, end_x, end_y in queries.tolist():
            hit = self._shapes[shape].segment_query((start_x, start_y), (end_x, end_y))
            if hit is not None and hit.alpha < clear[ray]:
                clear[ray] = hit.alpha
