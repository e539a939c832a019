# shellcheck shell=bash
# Builds and runs the OGRE example. Sourced by ./dev.

# ogre [--drive] [MAP]
ogre() {
    local root="$PWD" program="$PWD/build/release/examples/ogre/ogre"
    debian libogre-1.12-dev libgl1-mesa-dri
    grep -qsx 'ELEVATION_OGRE:BOOL=ON' build/release/CMakeCache.txt || {
        rm -f build/release/.configured
        configure release -DELEVATION_OGRE=ON
    }
    build release example_ogre
    if [[ ${1:-} == --drive ]]; then
        debian xvfb xauth xdotool
        (cd "$caller" && xvfb-run -a -s '-screen 0 1280x720x24' \
            "$root/examples/ogre/drive.sh" "$program" "$root/build/ogre" "${@:2}")
    else
        (cd "$caller" && "$program" "$@")
    fi
}
