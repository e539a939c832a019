#pragma once

#include <elevation/detail/pick/ray_march.hpp>
#include <elevation/detail/shape/arguments.hpp>

namespace elevation::detail {

/// Finds the first ray that cannot be picked, or `count`.
struct RayCheckJob {
    const Ray* rays;
    std::size_t count;
    std::size_t* first_bad;
};

/// Tries the quick way for one ray, which is not checked yet.
struct FallJob {
    const Surface* surface;
    const PickTables* tables;
    const Ray* ray;
    Hit* hit; ///< Starts as a miss.
    bool* decided;
    double max_distance;
    Rect area; ///< On the map, or empty.
};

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

[[nodiscard]] ELEVATION_INLINE bool is_pickable(Point3 origin) {
    constexpr std::uint64_t limit = magnitude_bits(farthest_coordinate);
    return magnitude_bits(origin.x) <= limit && magnitude_bits(origin.y) <= limit && magnitude_bits(origin.z) <= limit;
}

[[nodiscard]] ELEVATION_INLINE bool is_pickable(const Ray& ray) {
    return is_pickable(ray.origin) && (has_modest_length(ray.direction) || points_somewhere(ray.direction));
}

inline void run_scalar(const FallJob& job) { *job.decided = false; }

inline void run_scalar(const RayCheckJob& job) {
    std::size_t good = 0;
    while (good < job.count && is_pickable(job.rays[good])) {
        ++good;
    }
    *job.first_bad = good;
}

ELEVATION_NOINLINE inline void march(const Surface& surface, const PickTables& tables, const Ray& ray, Rect area,
                                     double max_distance, Hit& hit) {
    hit = {};
    RayMarch<>{surface, tables, hit}.run(ray, area, max_distance);
}

inline void pick_one(const PickJob& job, std::size_t index) {
    march(*job.surface, *job.tables, job.rays[index], job.area, job.max_distance, job.hits[index]);
}

inline void run_scalar(const PickJob& job) {
    for (std::size_t i = 0; i < job.count; ++i) {
        pick_one(job, i);
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
