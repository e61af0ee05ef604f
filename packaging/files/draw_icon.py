"""Draws the SVG file in the first argument as the icon file in the second."""

import sys

import pygame
from PIL import Image, ImageOps

if __name__ == "__main__":
    drawn = pygame.image.load_sized_svg(sys.argv[1], (512, 512))
    picture = Image.frombytes("RGBA", drawn.size, pygame.image.tobytes(drawn, "RGBA"))
    ImageOps.pad(picture, (512, 512)).save(sys.argv[2])
