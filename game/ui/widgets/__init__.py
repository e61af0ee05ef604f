"""A small kit of controls, all of which work by mouse and by keyboard."""
