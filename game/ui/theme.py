"""The colours, text sizes and spacing of the interface: dark panels over a sunlit yard.

The two sides are blue and orange, which suit colour-blind players and also differ in lightness.
"""

Colour = tuple[int, int, int]

INK = (28, 32, 40)  # outlines, and text on a light background
BACKDROP = (22, 25, 31)  # a sunken area in a panel, such as a chart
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
"""The colours of the two sides' armour. The player's side always comes first."""
YOUNG = (132, 186, 244)  # a newborn soldier who has not been evaluated yet
FLAG = (22, 178, 118)

SIDE_COLOURS = (BLUE, ORANGE)
"""The colours that stand for the two sides on a dark panel."""
ARMOUR = (OURS, THEIRS)
SERIES = (GREEN, ORANGE, PINK, BLUE, YELLOW, WHITE, MUTED, RED)

SMALL, BODY, HEADING, TITLE = 12, 13.5, 19, 34

GAP, PAD = 8, 12


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """Return the colour that is `share` (0 to 1) of the way from `first` to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
