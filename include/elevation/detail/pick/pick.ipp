#pragma once

// There are three pickers.
//
// - The march (pick_job.hpp) is scalar, in doubles, and decides any ray. It is the scalar back end, and takes what the
//   others leave: holes, notches, rays from on or under the ground, and close calls.
// - The steep ray (steep_ray_kernel.hpp) takes a single pick that points well down, as a mouse's does, on a surface
//   with no centres. One ray cannot fill a packet, so this cuts its latency instead: one byte read clears a tile.
// - Packets (pick_kernel.hpp) take every batch, a ray a lane in floats, for throughput.

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/pick/pick_job.hpp>
#include <elevation/surface/pick.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/pick/pick_kernel.hpp>
#include <elevation/detail/pick/steep_ray_kernel.hpp>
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

/// Any single pick at all.
ELEVATION_NOINLINE inline void pick_with_care(const Surface& surface, const PickIndex& index, const Ray& ray,
                                              const PickOptions& options, Picked& picked) {
    if (!suits(surface, index, options.max_distance)) {
        picked.status = fault_of(surface, index, options.max_distance);
    } else if (!is_pickable(ray)) {
        picked.status = fault_of(ray);
    } else if (const Rect area = options.area.clipped(Rect::of(surface.size())); !area.empty()) {
        march({&surface, &tables_of(index), &ray, &picked.hit, 1, finite_reach(options.max_distance), area, march}, ray,
              picked.hit);
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Picked pick(const Surface& surface, const PickIndex& index, const Ray& ray, const PickOptions& options) {
    Picked picked;
    bool decided = false;
    if (detail::suits(surface, index, options.max_distance)) [[likely]] {
        const detail::PickTables& tables = detail::tables_of(index);
        detail::dispatch(tables.backend, detail::SteepRayJob{&surface, &tables, &ray, &picked.hit, &decided,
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
    const Rect area = options.area.clipped(Rect::of(surface.size()));
    if (area.empty()) {
        std::fill(out.begin(), out.end(), Hit{});
        return {};
    }
    detail::dispatch(workspace.backend(),
                     detail::PickJob{&surface, &detail::tables_of(index), rays.data(), out.data(), rays.size(),
                                     detail::finite_reach(options.max_distance), area, detail::march});
    return {};
}

} // namespace elevation
