#pragma once

#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/surface/height.hpp>

namespace elevation::detail {

/// One of the two outputs is null.
struct HeightsJob {
    Surface surface;
    const Point2* points;
    std::size_t count;
    Height* heights;
    Float3* normals;
};

inline namespace ELEVATION_ISA {

[[nodiscard]] ELEVATION_INLINE bool lies_on_map(Size size, Point2 point) {
    return all_finite(point.x, point.y) && !size.empty() && point.x >= 0 && point.y >= 0 && point.x <= size.width &&
           point.y <= size.height;
}

[[nodiscard]] inline Height find_height(const Surface& surface, Point2 point) {
    if (!lies_on_map(surface.size(), point)) {
        return {missing_height, Footing::off_map};
    }
    const Tile tile = tile_under(surface.size(), point);
    const TileShape shape = shape_of(surface, tile, tilt_of(surface.tiers, tile));
    if (!shape.solid) {
        return {missing_height, Footing::hole};
    }
    return {static_cast<float>(shape.height(point.x - tile.x, point.y - tile.y)), Footing::ground};
}

[[nodiscard]] inline Float3 find_normal(const Surface& surface, Point2 point) {
    if (!lies_on_map(surface.size(), point)) {
        return {0, 0, 1};
    }
    const Tile tile = tile_under(surface.size(), point);
    const TileShape shape = shape_of(surface, tile);
    return shape.solid ? normal_of(shape.gradient(point.x - tile.x, point.y - tile.y)) : Float3{0, 0, 1};
}

inline void answer_point(const HeightsJob& job, std::size_t index) {
    if (job.heights != nullptr) {
        job.heights[index] = find_height(job.surface, job.points[index]);
    } else {
        job.normals[index] = find_normal(job.surface, job.points[index]);
    }
}

inline void run_scalar(const HeightsJob& job) {
    for (std::size_t i = 0; i < job.count; ++i) {
        answer_point(job, i);
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
