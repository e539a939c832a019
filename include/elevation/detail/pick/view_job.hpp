#pragma once

#include <elevation/detail/pick/pick_job.hpp>

namespace elevation::detail {

struct ViewJob {
    PickJob scene; ///< With no rays.
    Ray corner;    ///< These five are the view's.
    Vector3 turn_right;
    Vector3 turn_down;
    Vector3 shift_right;
    Vector3 shift_down;
    Grid<float> depths;
    Grid<Tile> tiles;
    Grid<Hit> hits;
    Rect pixels; ///< In the picture, and not empty.

    [[nodiscard]] ELEVATION_INLINE Ray ray_of(std::int32_t column, std::int32_t row) const {
        const double x = column + 0.5;
        const double y = row + 0.5;
        return {corner.origin + shift_right * x + shift_down * y, corner.direction + turn_right * x + turn_down * y};
    }
};

inline namespace ELEVATION_ISA {

ELEVATION_NOINLINE inline void write_pixel(const ViewJob& job, Tile pixel, const Ray& ray, const Hit& hit) {
    const bool met = hit.kind != HitKind::miss;
    if (!job.depths.empty()) {
        job.depths[pixel] =
            met ? static_cast<float>(hit.distance / std::sqrt(dot(ray.direction, ray.direction))) : missing_height;
    }
    if (!job.tiles.empty()) {
        job.tiles[pixel] = met ? hit.tile : Tile{-1, -1};
    }
    if (!job.hits.empty()) {
        job.hits[pixel] = hit;
    }
}

ELEVATION_NOINLINE inline void march_pixel(const ViewJob& job, Tile pixel) {
    const Ray ray = job.ray_of(pixel.x, pixel.y);
    Hit hit{};
    job.scene.march(job.scene, ray, hit);
    write_pixel(job, pixel, ray, hit);
}

inline void run_scalar(const ViewJob& job) {
    for (Tile pixel{0, job.pixels.y0}; pixel.y < job.pixels.y1; ++pixel.y) {
        for (pixel.x = job.pixels.x0; pixel.x < job.pixels.x1; ++pixel.x) {
            march_pixel(job, pixel);
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
