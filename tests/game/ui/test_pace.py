from types import SimpleNamespace

import pytest

from game.ui import pace


@pytest.mark.parametrize("tick_seconds", [0.0001, 0.0035])
def test_flat_out_fills_the_frame_but_leaves_time_for_the_last_tick(monkeypatch, tick_seconds):
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(pace, "time", clock)
    flat_out, frame, drawing = pace.Pace(pace.FLAT_OUT), 1 / pace.FRAME_RATE, 0.007

    def tick():
        clock.now += tick_seconds

    for _ in range(600):
        flat_out.leave_time_for(drawing)
        flat_out.run(frame, tick)
    assert 0.8 * frame < drawing + clock.now / 600 < 0.95 * frame
