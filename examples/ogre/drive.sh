#!/usr/bin/env bash
# Plays the example with real mouse and key events, and checks what it prints. `./dev ogre --drive` runs this in Xvfb.
#
#   drive.sh PROGRAM FOLDER [MAP]
set -euo pipefail

program="$1"
map=()
[[ $# -lt 3 ]] || map=("$(realpath -- "$3")")
mkdir -p "$2"
cd "$2"
: >log.txt

exec {output}< <(SDL_VIDEODRIVER=x11 exec "$program" "${map[@]}")
pid=$!
trap 'kill "$pid" 2>/dev/null || true' EXIT

declare -A said

# await WORD: reads up to the next line that starts with WORD, and keeps each of its key=value pairs as said[key].
await() {
    local words pair
    while read -r -t 120 -u "$output" -a words; do
        echo "${words[*]}" >>log.txt
        [[ ${words[0]:-} == "$1" ]] || continue
        for pair in "${words[@]:1}"; do said[${pair%%=*}]="${pair#*=}"; done
        return 0
    done
    echo "drive: the program never said '$1'; see $PWD/log.txt" >&2
    exit 1
}

# expect FACT TEST...
expect() {
    if test "${@:2}"; then echo "ok      $1"; else echo "FAILED  $1: ${*:2}" >&2 && exit 1; fi
}

point_at() { xdotool mousemove --window "$window" "$1" "$2"; }

click() { xdotool click "$1" && await click; }

screenshot() { xdotool key F12 && await screenshot && mv "${said[file]}" "$1.png"; }

await camp
camp="${said[tile]}" camp_level="${said[level]}" camp_pixel=("${said[x]}" "${said[y]}")
await hill
hill="${said[tile]}" hill_level="${said[level]}" hill_pixel=("${said[x]}" "${said[y]}")
await leader
explored="${said[explored]}"
await ready
untouched="${said[checksum]}"
window=$(timeout 60 xdotool search --sync --onlyvisible --name 'elevation in OGRE')
xdotool windowfocus --sync "$window"
screenshot start

point_at "${camp_pixel[@]}"
click 1
expect "a click on the camp hits tile $camp" "${said[tile]}" = "$camp"
camp_height="${said[height]}"
await selected
expect "it selects the unit there" "${said[units]}" -ge 1

xdotool key a
point_at "${hill_pixel[@]}"
click 3
expect "a click on the hill hits tile $hill" "${said[tile]}" = "$hill"
await leader
expect "the leader walks there" "${said[tile]}" = "$hill"
if ((${#map[@]} == 0 || hill_level > camp_level)); then
    expect "it has climbed from level $camp_level to ${said[level]}" "${said[level]}" -gt "$camp_level"
    expect "it went over ${said[ramp_tiles]} ramp tiles" "${said[ramp_tiles]}" -ge 2
else
    echo "skipped the climb: this map has no higher ground near its middle"
fi
expect "the fog has opened from $explored tiles to ${said[explored]}" "${said[explored]}" -gt "$explored"
screenshot arrived

point_at "${camp_pixel[@]}"
xdotool key 2 mousedown 1
for _ in 1 2 3 4; do await dab; done
xdotool mouseup 1
await stroke
sculpted="${said[checksum]}"
expect "a stroke changes the ground" "$sculpted" != "$untouched"
expect "a dab meshes ${said[meshed]} of ${said[chunks]} chunks" "${said[meshed]}" -ge 1 -a "${said[meshed]}" -le 4
click 2
expect "the cursor now meets it at height ${said[height]}" "${said[height]}" != "$camp_height"
screenshot sculpted

xdotool key z
await undo
expect "undo restores every bit" "${said[checksum]}" = "$untouched"
click 2
expect "the cursor meets it at height $camp_height again" "${said[height]}" = "$camp_height"
xdotool key y
await redo
expect "redo brings the stroke back" "${said[checksum]}" = "$sculpted"

xdotool key z 1 f click --repeat 6 --delay 1 5
screenshot overview

xdotool key Escape
wait "$pid"
trap - EXIT
echo "screenshots are in $PWD"
