#pragma once

#include <elevation/tiers/crossing.hpp>

namespace elevation::detail {

struct ExitsJob {
    Tiers tiers;
    Grid<std::uint8_t> out;
    Rect area; ///< On the map, and not empty.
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
