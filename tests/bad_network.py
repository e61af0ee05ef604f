"""Measures live battles between two network namespaces that are joined by a bad link.

    sudo python tests/bad_network.py [--minutes 5] [--no-buffer]

It needs Linux and root. Each namespace has only a TUN device, and this script carries the packets
between the two, so nothing reaches a real network. The guest finds the host by zeroconf.
`--no-buffer` is the control: the guest then holds back no more than it would on a local network.
"""

import argparse
import contextlib
import fcntl
import heapq
import itertools
import os
import random
import select
import struct
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

DELAY, JITTER, LOSS = 0.150, 0.030, 0.02  # for each packet, in each direction
STALL, FRAME = 0.25, 1 / 60
TUNSETIFF, TUN_WITHOUT_HEADER = 0x400454CA, 0x1001


@contextlib.contextmanager
def namespace(number):
    """Yield a new namespace's name, and the file through which its packets pass."""
    name = f"dy{os.getpid()}n{number}"
    subprocess.run(["ip", "netns", "add", name], check=True)
    try:
        with Path("/dev/net/tun").open("r+b", buffering=0) as device:
            fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", name.encode(), TUN_WITHOUT_HEADER))
            for command in (
                f"link set {name} netns {name}",
                f"-n {name} address add 10.99.0.{number}/24 dev {name}",
                f"-n {name} link set {name} up",
                f"-n {name} link set lo up",
            ):
                subprocess.run(["ip", *command.split()], check=True)
            yield name, device
    finally:
        subprocess.run(["ip", "netns", "delete", name], check=True)


def carry(ends, running):
    """Pass packets between two devices, late and not always, for as long as `running()` is true."""
    rng, on_the_way, order = random.Random(0), [], itertools.count()
    while running():
        wait = min(max(on_the_way[0][0] - time.monotonic(), 0), 0.1) if on_the_way else 0.1
        for end in select.select(ends, [], [], wait)[0]:
            packet, due = end.read(65_536), time.monotonic() + DELAY + rng.uniform(-JITTER, JITTER)
            if rng.random() >= LOSS:
                heapq.heappush(on_the_way, (due, next(order), ends[end is ends[0]], packet))
        while on_the_way and on_the_way[0][0] <= time.monotonic():
            *_, end, packet = heapq.heappop(on_the_way)
            end.write(packet)


def frames(visit):
    """Play battle after battle as a window would, and yield once for each frame."""
    ready_for = None
    while visit.ended is None:
        time.sleep(FRAME)
        visit.update()
        moment = visit.feed and visit.feed.number, visit.other.present
        idle = visit.terms and not visit.state.fighting and (not visit.feed or visit.feed.at_end)
        if idle and moment != ready_for:
            visit.get_ready()
            ready_for = moment
        yield


def host():
    from game.play.live.hosting import HostedRoom
    from game.storage.levels import built_in_map
    from game.storage.library import built_in_team

    room = HostedRoom(built_in_team("rifles"), built_in_map("depot"), 0, "0.0.0.0", [0], "code")
    for _ in frames(room.enter()):
        pass


def guest(options):
    from game.net.discovery import GameFinder
    from game.net.live.messages import buffer_for
    from game.play.live import feed
    from game.play.live.visit import join_room
    from game.storage.library import built_in_team
    from game.training.warmup import warm_up

    list(warm_up())
    if options.no_buffer:
        feed.buffer_for = lambda round_trip: buffer_for(0)
    finder = GameFinder()
    while not finder.games:
        time.sleep(0.1)
    print("Found", finder.games[0])
    visit = join_room(finder.games[0].address, "code", built_in_team("kiters"))
    [counter] = Path("/sys/class/net").glob("dy*/statistics/rx_bytes")
    shown, since, bytes_then = None, 0.0, 0
    seconds, received, stalls = 0.0, 0, []
    for _ in frames(visit):
        now = visit.feed and (visit.feed.number, visit.feed.playback.tick)
        if now != shown:
            gap, total = time.monotonic() - since, int(counter.read_text())
            if shown and shown[0] == now[0] and shown[1]:
                seconds, received = seconds + gap, received + total - bytes_then
                stalls += [round(gap, 2)] * (gap > STALL)
            shown, since, bytes_then = now, time.monotonic(), total
        if seconds >= 60 * options.minutes:
            break
    print(f"{seconds / 60:.1f} minutes of {shown[0]} battles, with twelve a side")
    print(f"{received / seconds / 1000:.1f} kB a second reached the guest, with IP headers")
    print(f"{60 * len(stalls) / seconds:.1f} stalls of over {STALL} s a minute: {stalls}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--no-buffer", action="store_true")
    parser.add_argument("--role", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.role:
        return host() if options.role == "host" else guest(options)
    with namespace(1) as (first, one), namespace(2) as (second, other):
        hosting, joining = (
            subprocess.Popen(
                ["ip", "netns", "exec", name, sys.executable, *sys.argv, "--role", role]
            )
            for name, role in ((first, "host"), (second, "guest"))
        )
        try:
            carry([one, other], lambda: joining.poll() is None and hosting.poll() is None)
        finally:
            hosting.kill(), joining.kill()
    return joining.returncode


if __name__ == "__main__":
    sys.exit(main())
