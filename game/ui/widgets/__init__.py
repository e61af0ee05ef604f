"""A small kit of controls, all of which work by mouse and by keyboard."""

from game.ui.widgets.base import Cutter, Look, Picture, Widget, columns, grid
from game.ui.widgets.controls import Button, Slider, Switch, heading, label, panel, paragraph
from game.ui.widgets.layer import Help, Key, Layer, Shortcuts
from game.ui.widgets.listing import Item

__all__ = [
    "Button",
    "Cutter",
    "Help",
    "Item",
    "Key",
    "Layer",
    "Look",
    "Picture",
    "Shortcuts",
    "Slider",
    "Switch",
    "Widget",
    "columns",
    "grid",
    "heading",
    "label",
    "panel",
    "paragraph",
]
