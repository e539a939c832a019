#pragma once

#include <elevation/core/grid.hpp>

namespace elevation::detail {

/// The lowest level in each square of an area, and in squares of 4 × 4 of those, up to one that holds it all.
struct LowGround {
    static constexpr std::int32_t most_depths = 7;

    Grid<const std::uint8_t> level{}; ///< Of the whole map.
    Rect area{};
    std::int32_t shift = 0; ///< The smallest squares have 1 << `shift` tiles a side.
    std::int32_t depths = 0;
    Grid<std::uint8_t> lowest[most_depths]{};
};

} // namespace elevation::detail
