#pragma once

#include <elevation/tiers/viewer.hpp>

#include "harness/contest.hpp"

namespace elevation::bench {

/// libtcod's kinds of shadowcasting, or none if it is not installed. Each finds what any of the viewers sees past the
/// sight blockers of a flat map, and its fault is to stray far from `sees`. The viewers have one radius.
[[nodiscard]] std::vector<Peer> tcod_shadowcasters(const Tiers& tiers, std::span<const Viewer> viewers);

} // namespace elevation::bench
