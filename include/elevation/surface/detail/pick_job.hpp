#pragma once

#include <elevation/surface/detail/ray_march.hpp>

namespace elevation::detail {

struct PickJob {
    const Surface* surface;
    const PickTables* tables;
    const Ray* rays;
    Hit* hits;
    std::size_t count;
    double max_distance; ///< Finite.
    Rect area;           ///< On the map, and not empty.
};

inline namespace ELEVATION_ISA {

ELEVATION_NOINLINE inline void pick_one(const PickJob& job, std::size_t index) {
    job.hits[index] = {};
    RayMarch<>{*job.surface, *job.tables, job.rays[index], job.area, job.hits[index]}.run(job.max_distance);
}

inline void run_scalar(const PickJob& job) {
    for (std::size_t i = 0; i < job.count; ++i) {
        pick_one(job, i);
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
