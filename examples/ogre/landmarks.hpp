#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>

namespace example {

using namespace elevation;

/// Two places a short walk apart, below and above the south-facing ramp nearest the middle, if the map has one.
struct Landmarks {
    Tile camp{};
    Tile hill{};
};

[[nodiscard]] Landmarks find_landmarks(const Tiers& tiers, Workspace& workspace);

} // namespace example
