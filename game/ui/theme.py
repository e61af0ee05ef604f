"""The palette, the type sizes and the spacing: dark panels, over a sunlit yard.

The sides' blue and orange suit colour-blind eyes, and differ in lightness too.
"""

Colour = tuple[int, int, int]

INK = (28, 32, 40)  # outlines, and writing on anything light
BACKDROP = (22, 25, 31)  # a well in a panel
PANEL = (35, 39, 47)
CONTROL = (54, 60, 73)
HOVER = (74, 83, 100)
LINE = (66, 73, 88)

TEXT = (240, 243, 247)
MUTED = (170, 179, 193)
FAINT = (116, 126, 143)

BLUE = (110, 182, 255)
ORANGE = (255, 160, 84)
GREEN = (72, 214, 156)
YELLOW = (255, 210, 63)
PINK = (238, 140, 196)
RED = (226, 72, 45)
WHITE = (255, 255, 255)

OURS, THEIRS = (30, 106, 214), (255, 146, 43)
"""Armour. The player's side is the first everywhere."""
YOUNG = (132, 186, 244)  # a soldier who has not been judged
FLAG = (22, 178, 118)

SIDE_COLOURS = (BLUE, ORANGE)
"""The sides on a panel."""
ARMOUR = (OURS, THEIRS)
SERIES = (GREEN, ORANGE, PINK, BLUE, YELLOW, WHITE, MUTED, RED)

SMALL, BODY, HEADING, TITLE = 12, 13.5, 19, 34

GAP, PAD = 8, 12


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`first`, moved `share` of the way to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
