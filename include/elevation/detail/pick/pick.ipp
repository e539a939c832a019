#pragma once

// There are four pickers.
//
// - The march (pick_job.hpp) is scalar, in doubles, and decides any ray. It is the scalar back end, and takes what the
//   others leave: notches, rays under the ground, and every close call, so that it alone says what a graze is.
// - The lone ray (lone_ray_kernel.hpp) takes a single pick. One ray cannot fill a packet, so this cuts its latency
//   instead: one byte read clears a tile.
// - The pool (pick_kernel.hpp) takes a batch, a ray a lane in floats, for throughput.
// - The beam (beam.hpp) takes a view and a coherent batch, whose rays share their tiles.

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/pick/pick_job.hpp>
#include <elevation/surface/pick.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/pick/lone_ray_kernel.hpp>
#include <elevation/detail/pick/pick_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

[[nodiscard]] ELEVATION_NOINLINE inline Error fault_of(const Ray& ray) {
    const Point3 from = ray.origin;
    const Vector3 along = ray.direction;
    if (points_somewhere(along)) {
        return Error{ErrorCode::invalid_argument,         "the ray's origin is (", from.x,  ", ", from.y, ", ", from.z,
                     "), and must be finite and within ", farthest_coordinate,     " tiles"};
    }
    return Error{ErrorCode::invalid_argument,         "the ray's direction is (", along.x, ", ", along.y, ", ", along.z,
                 "), and must be finite and not zero"};
}

/// All that a march relies on, cheaply enough for a single ray. The index has vouched for the size and the scales.
[[nodiscard]] ELEVATION_INLINE bool suits(const Surface& surface, const PickIndex& index, double max_distance) {
    const Size size = index.size();
    const auto fits = [](auto grid, Size wanted) {
        return grid.empty() || same_bits<std::uint64_t>(grid.size()) == same_bits<std::uint64_t>(wanted);
    };
    const auto same = [](float a, float b) { return same_bits<std::uint32_t>(a) == same_bits<std::uint32_t>(b); };
    return !size.empty() && surface.size() == size && fits(surface.tiers.level, size) &&
           fits(surface.tiers.ramp, size) && fits(surface.smooth, {size.width + 1, size.height + 1}) &&
           fits(surface.centres, size) && fits(surface.holes, size) &&
           same(surface.tier_height, tables_of(index).tier_height) &&
           same(surface.smooth_scale, tables_of(index).smooth_scale) &&
           (same_bits<std::uint64_t>(max_distance) <= magnitude_bits(HUGE_VAL) / 2 ||
            magnitude_bits(max_distance) == 0);
}

/// Why `suits` is false.
[[nodiscard]] ELEVATION_NOINLINE inline Error fault_of(const Surface& surface, const PickIndex& index,
                                                       double max_distance) {
    ELEVATION_TRY(validate(surface));
    if (index.size() != surface.size()) {
        return Error{ErrorCode::size_mismatch, "the index is for ", index.size(), " tiles, and the surface has ",
                     surface.size()};
    }
    if (!suits(surface, index, 0)) {
        return Error{ErrorCode::invalid_argument, "the index is for a tier_height of ", tables_of(index).tier_height,
                     " and a smooth_scale of ",   tables_of(index).smooth_scale,        ", and needs an update"};
    }
    return Error{ErrorCode::invalid_argument, "max_distance is ", max_distance, ", and must be 0 or more"};
}

[[nodiscard]] ELEVATION_INLINE double finite_reach(double max_distance) {
    constexpr double unlimited = PickOptions{}.max_distance;
    return magnitude_bits(max_distance) < magnitude_bits(unlimited) ? max_distance : unlimited;
}

/// With no rays yet. Its area may be empty.
[[nodiscard]] inline PickJob job_for(const Surface& surface, const PickIndex& index, const PickOptions& options) {
    return {&surface,
            &tables_of(index),
            nullptr,
            nullptr,
            0,
            finite_reach(options.max_distance),
            options.area.clipped(Rect::of(surface.size())),
            options.coherent,
            march};
}

/// Any single pick at all.
ELEVATION_NOINLINE inline void pick_with_care(const Surface& surface, const PickIndex& index, const Ray& ray,
                                              const PickOptions& options, Picked& picked) {
    if (!suits(surface, index, options.max_distance)) {
        picked.status = fault_of(surface, index, options.max_distance);
    } else if (!is_pickable(ray)) {
        picked.status = fault_of(ray);
    } else if (const PickJob job = job_for(surface, index, options); !job.area.empty()) {
        march(job, ray, picked.hit);
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Picked pick(const Surface& surface, const PickIndex& index, const Ray& ray, const PickOptions& options) {
    Picked picked;
    bool decided = false;
    if (detail::suits(surface, index, options.max_distance)) [[likely]] {
        const detail::PickTables& tables = detail::tables_of(index);
        detail::dispatch(tables.backend, detail::LoneRayJob{&surface, &tables, &ray, &picked.hit, &decided,
                                                            detail::finite_reach(options.max_distance),
                                                            options.area.clipped(Rect::of(surface.size()))});
    }
    if (!decided) {
        detail::pick_with_care(surface, index, ray, options, picked);
    }
    return picked;
}

ELEVATION_API Status pick(const Surface& surface, const PickIndex& index, std::span<const Ray> rays, std::span<Hit> out,
                          Workspace& workspace, const PickOptions& options) {
    ELEVATION_TRY(validate(surface));
    if (!detail::suits(surface, index, options.max_distance)) {
        return detail::fault_of(surface, index, options.max_distance);
    }
    ELEVATION_TRY(detail::require_one_each(out.size(), "rays", rays.size()));
    std::size_t bad = 0;
    detail::dispatch(workspace.backend(), detail::RayCheckJob{rays.data(), rays.size(), &bad});
    if (bad < rays.size()) {
        return detail::fault_of(rays[bad]).within("rays[", bad, "]");
    }
    detail::PickJob job = detail::job_for(surface, index, options);
    if (job.area.empty()) {
        std::fill(out.begin(), out.end(), Hit{});
        return {};
    }
    job.rays = rays.data();
    job.hits = out.data();
    job.count = rays.size();
    detail::dispatch(workspace.backend(), job);
    return {};
}

} // namespace elevation
