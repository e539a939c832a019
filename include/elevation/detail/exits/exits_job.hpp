#pragma once

#include <elevation/tiers/crossing.hpp>

namespace elevation::detail {

/// The vector kernel keeps this many rows in scratch memory.
inline constexpr std::size_t exits_scratch_rows = 11;

/// The bytes from one of them to the next: the tiles beside the area, and a vector to spare at each end.
ELEVATION_INLINE constexpr std::size_t exits_scratch_pitch(std::int32_t width) {
    return round_up<std::size_t>(static_cast<std::size_t>(larger(width, 0)) + 2, 64) + 128;
}

struct ExitsJob {
    Tiers tiers;
    Grid<std::uint8_t> out;
    Rect area; ///< On the map, and not empty.
    std::uint8_t* scratch;
};

inline namespace ELEVATION_ISA {

inline void run_scalar(const ExitsJob& job) {
    for (std::int32_t y = job.area.y0; y < job.area.y1; ++y) {
        for (std::int32_t x = job.area.x0; x < job.area.x1; ++x) {
            job.out[{x, y}] = exits_at(job.tiers, {x, y});
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
