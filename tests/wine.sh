#!/usr/bin/env bash
# Runs the Windows build of Drillyard under Wine, on x86-64 Linux.
#
#     tests/wine.sh SCRATCH [tests] [readme] [window] [rays] [live] [-- PYTEST_ARGUMENTS]
#
# A Windows Python is built in the folder SCRATCH, or found there. With no word, all five parts run.
set -euo pipefail

PYTHON=3.12

fail() { echo "wine.sh: $*" >&2; exit 1; }

need() {  # PROGRAM:WHAT_PROVIDES_IT ...
    local each missing=""
    for each; do
        command -v "${each%%:*}" >/dev/null || missing+=$'\n'"  ${each%%:*}, from ${each#*:}"
    done
    [ -z "$missing" ] || fail "install these first (the package names are Debian's):$missing"
}

# Wine's Python wants pipes for its standard streams.
windows_python() { wine "$scratch/py/python.exe" "$@" </dev/null 2> >(cat >&2) | cat; }

build_python() {
    if [ ! -f py/python.exe ]; then
        need micromamba:conda-forge
        CONDA_OVERRIDE_WIN=10 micromamba create --yes --root-prefix "$scratch/mamba" \
            --prefix "$scratch/py" --platform win-64 --override-channels --channel conda-forge \
            "python=$PYTHON"
    fi
    # Asking WMI for the system's version crashes Wine 8. Python has a fallback.
    rm -f py/DLLs/_wmi.pyd
    # micromamba files pip as on Linux, and to Wine `lib` and `Lib` are one name.
    if [ -d py/lib ]; then
        cp -r py/lib/python*/site-packages/. py/Lib/site-packages
        rm -r py/lib
    fi
}

install_packages() {
    python3 - "$root/pyproject.toml" >wanted.txt <<'END'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    project = tomllib.load(file)["project"]
print(*project["dependencies"], *sum(project["optional-dependencies"].values(), []), sep="\n")
print("colorama", "tzdata", sep="\n")  # wanted on Windows only, which a Linux pip overlooks
END
    cmp -s wanted.txt installed.txt && return
    python3 -m pip install --quiet --upgrade --no-compile --no-warn-conflicts \
        --only-binary :all: --platform win_amd64 --python-version "$PYTHON" --ignore-requires-python \
        --target py/Lib/site-packages --requirement wanted.txt
    cp wanted.txt installed.txt
}

build_prefix() {
    local library=prefix/drive_c/windows/system32/bcryptprimitives.dll
    [ -f prefix/ready ] && return
    wine wineboot --init </dev/null
    wine winecfg -v win10 </dev/null
    # Extensions written in Rust get random bytes from a library that Wine 8 does not have.
    if [ ! -f $library ]; then
        need x86_64-w64-mingw32-ld:binutils-mingw-w64-x86-64
        printf '%s\n' "LIBRARY ${library##*/}" EXPORTS "ProcessPrng = advapi32.SystemFunction036" >forward.def
        x86_64-w64-mingw32-as -o empty.o /dev/null
        x86_64-w64-mingw32-ld --shared --entry 0 -o $library empty.o forward.def
    fi
    touch prefix/ready
}

check_tests() {
    # Dask's local cluster hangs under Wine 8, with or without the game.
    windows_python "$root/run_game.py" test -n0 -p no:cacheprovider \
        --ignore tests/game/cli/test_cluster.py "${pytest_arguments[@]}"
}

check_readme() {
    local commands command words
    commands=$(sed -n 's/^drillyard \(train .*\)/\1/p' "$root/docs/commands.md")
    [ -n "$commands" ] || fail "found no command in docs/commands.md"
    while read -r command; do
        echo "> python run_game.py $command"
        read -ra words <<<"$command"
        windows_python "$root/run_game.py" "${words[@]}"
    done <<<"$commands"
}

check_rays() {
    PYTHONPATH="Z:$root" windows_python -c '
import sys
from game.lab.benchmarks import public_rays, rates_of, yardstick_drill
from tests.helpers import run_for, same_genes

fast = run_for(yardstick_drill(0), 60)
with public_rays():
    public = run_for(yardstick_drill(0), 60)
same = fast.arena.units.tobytes() == public.arena.units.tobytes()
same &= all(map(same_genes, fast.squad.genomes, public.squad.genomes))
print(f"Identical soldiers and genomes after {fast.squad.population.births} births: {same}")
rates = rates_of({"fast": fast.tick, "public": public.tick})
ratio = rates["fast"] / rates["public"]
print("Ticks a second: {fast:,.0f} fast, {public:,.0f} public.".format(**rates), f"Ratio: {ratio:.1f}")
sys.exit(0 if same and ratio >= 4 else "The results must be identical, and the ratio at least 4.")'
}

check_live() {  # Linux hosts a battle and Windows joins it, and both must see the same result
    DRILLYARD_HOME=$PWD/linux python3 "$root/run_game.py" host rifles --level depot --headless \
        --host 127.0.0.1 --port 0 --code abc-def --json >host.json 2>host.log &
    await "the host" grep -q 127.0.0.1: host.log
    windows_python "$root/run_game.py" join "$(grep -o '127.0.0.1:[0-9]*' host.log)" bats \
        --code abc-def --headless --json >guest.json
    wait $!
    diff --strip-trailing-cr host.json guest.json
    cat host.json
}

await() {  # WHAT COMMAND...; the limit only keeps a fault from hanging the script
    for _ in {1..300}; do
        "${@:2}" && return
        [ ! -s status ] || break
        sleep 2
    done
    cat ./*.log >&2
    fail "$1 never came; see $PWD"
}

shows_menu() {  # the bare desktop and the loading screen have far fewer colours
    import -window root menu.png
    [ "$(convert menu.png -format %k info:)" -ge 1200 ]
}

shows_lesson() {  # the battle behind the menu changes only a few pixels in a hundred
    import -window root lesson.png
    [ "$(convert menu.png lesson.png -compose difference -composite -colorspace gray \
        -threshold 2% -format '%[fx:int(100 * mean)]' info:)" -ge 25 ]
}

check_window() {
    Xvfb -displayfd 3 -screen 0 1400x900x24 -nolisten tcp 3>display 2>xvfb.log &
    screen=$!
    trap 'kill $screen' EXIT  # the game goes with it
    await "the display" test -s display
    export DISPLAY=:$(<display) SDL_AUDIODRIVER=dummy
    # Wine's own desktop gives the window the focus, but does not pass on an exit status.
    wine explorer /desktop=drillyard,1400x900 python.exe -c '
import subprocess, sys
with open("game.log", "w") as log:
    status = subprocess.call([sys.executable, sys.argv[1]], stdout=log, stderr=log)
open("status", "w").write(str(status))' "$root/run_game.py" </dev/null 2>&1 | cat >wine.log &
    await "the menu" shows_menu
    xdotool mousemove 900 450 click 1 key Return
    await "the first lesson" shows_lesson
    xdotool key alt+F4
    await "the game's end" test -s status
    [ "$(<status)" = 0 ] || fail "the game ended with status $(<status): $(<game.log)"
    echo "Screenshots: $PWD/menu.png and lesson.png"
}

main() {
    [ $# -gt 0 ] || fail "usage: tests/wine.sh SCRATCH [tests] [readme] [window] [rays] [live] [-- PYTEST_ARGUMENTS]"
    local folder=$1 parts=() failed=() part
    shift
    while [ $# -gt 0 ] && [ "$1" != -- ]; do
        declare -F "check_$1" >/dev/null || fail "$1 is not one of: tests readme window rays live"
        parts+=("$1")
        shift
    done
    pytest_arguments=("${@:2}")
    [ ${#parts[@]} -gt 0 ] || parts=(readme window rays live tests)
    need wine:"wine and wine64" python3:"python3 (3.11 or newer) and python3-pip"
    [[ ${parts[*]} != *window* ]] || need Xvfb:xvfb xdotool:xdotool import:imagemagick

    root=$(cd "$(dirname "$0")/.." && pwd)
    mkdir -p "$folder"
    cd "$folder"
    scratch=$PWD
    export WINEPREFIX=$scratch/prefix WINEARCH=win64 WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEPATH="Z:$scratch/py;Z:$scratch/py/Library/bin"
    # Microsoft's C library in place of Wine's, and no dialogs about Mono, Gecko or a crash.
    export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winedbg.exe="
    # Wine 8's XInput leaves a thread running when SDL unloads it, which crashes the game's exit.
    WINEDLLOVERRIDES+=";xinput1_3,xinput1_4,xinput9_1_0="
    unset DISPLAY WAYLAND_DISPLAY DRILLYARD_PUBLIC_RAYS NUMBA_CACHE_DIR SDL_VIDEODRIVER
    build_python
    install_packages
    build_prefix

    set +e  # `||` would switch it off inside the parts too
    for part in "${parts[@]}"; do
        echo "== $part"
        (
            set -e
            rm -rf "output/$part"
            mkdir -p "output/$part"
            cd "output/$part"
            DRILLYARD_HOME=Z:$PWD/home "check_$part"
        )
        [ $? = 0 ] || failed+=("$part")
    done
    [ ${#failed[@]} = 0 ] || fail "failed: ${failed[*]}"
    echo "Passed: ${parts[*]}"
    exit
}

main "$@"
