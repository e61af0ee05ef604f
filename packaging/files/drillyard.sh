#!/bin/sh
# Starts Drillyard with its own Python, which ignores any other Python's settings.
here=$(command -p readlink -f -- "$0")
exec "${here%/*}/@PYTHON@" -I -m drillyard "$@"
