"""The palette and the type sizes. The hues follow Okabe and Ito's set for colour-blind eyes."""

Colour = tuple[int, int, int]

BACKDROP = (13, 17, 23)
PANEL = (21, 27, 36)
CONTROL = (36, 45, 59)
HOVER = (50, 62, 80)
LINE = (47, 58, 74)
FLOOR = (24, 33, 43)
GRID = (30, 41, 53)
WALL = (150, 165, 184)
WOOD = (176, 136, 84)
PIT = (4, 6, 9)
KERB = (205, 180, 60)

TEXT = (232, 237, 243)
MUTED = (150, 162, 178)
FAINT = (98, 110, 127)

BLUE = (86, 180, 233)
ORANGE = (240, 130, 50)
GREEN = (40, 200, 150)
YELLOW = (240, 228, 66)
PINK = (214, 135, 180)
RED = (213, 74, 50)
WHITE = (255, 255, 255)
YOUNG = (187, 225, 246)  # a soldier who has not been judged

SIDE_COLOURS = (BLUE, ORANGE)
SERIES = (GREEN, ORANGE, PINK, BLUE, YELLOW, WHITE, MUTED, WALL)

SMALL, BODY, HEADING, TITLE = 11.5, 13, 17, 44

PAD = 12


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`first`, moved `share` of the way to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
