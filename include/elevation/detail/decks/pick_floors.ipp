#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/move/decks.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// Floors that a ray meets within this many tiles of each other are flush. It is twice the error of a pick.
inline constexpr double flush_floors = 0.002;

/// `pick` for a ray that starts under a sheet, where `pick` itself would stop at once. The ray is drawn back out of its
/// first tile, and sees only the tiles from there on.
inline Picked pick_from_below(const Surface& sheet, const PickIndex& index, const Ray& ray, PickOptions options) {
    const Tile first = tile_at(flattened(ray.origin));
    const Vector3 scaled = ray.direction * (1 / larger(larger(magnitude(ray.direction.x), magnitude(ray.direction.y)),
                                                       magnitude(ray.direction.z)));
    const Vector3 heading = scaled * (1 / std::sqrt(dot(scaled, scaled)));
    const double sideways = larger(magnitude(heading.x), magnitude(heading.y));
    if (sideways < 1e-6) {
        const Point2 point = flattened(ray.origin);
        const double height = height_at(sheet, point).value_or(0);
        if (heading.z < 0 || height - ray.origin.z > options.max_distance) {
            return {};
        }
        return {
            {{point.x, point.y, height}, height - ray.origin.z, first, normal_at(sheet, point), HitKind::ground, true},
            {}};
    }

    const double back = 1.5 / sideways;
    const Ray longer{ray.origin + heading * -back, heading};
    const auto pick_among = [&](Rect tiles) {
        PickOptions among = options;
        among.max_distance = smaller(options.max_distance, 1e10) + back;
        among.area = options.area.clipped(tiles);
        Picked picked = pick(sheet, index, longer, among);
        picked.hit.distance -= back;
        return picked;
    };
    const Rect ahead{heading.x < 0 ? 0 : first.x, heading.y < 0 ? 0 : first.y, heading.x < 0 ? first.x + 1 : max_side,
                     heading.y < 0 ? first.y + 1 : max_side};
    if (Picked picked = pick_among(ahead); !picked || picked->distance >= 0) {
        return picked;
    }
    // It came down through its first tile before it began. The others are those beside that in its row, and later rows.
    const Picked in_row =
        pick_among({heading.x < 0 ? 0 : first.x + 1, first.y, heading.x < 0 ? first.x : max_side, first.y + 1});
    return in_row
               ? in_row
               : pick_among({ahead.x0, heading.y < 0 ? 0 : first.y + 1, ahead.x1, heading.y < 0 ? first.y : max_side});
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API PickedFloor pick_floors(std::span<const FloorSurface> floors, const Ray& ray,
                                      const PickOptions& options) {
    if (floors.size() > std::size_t{max_decks} + 1) {
        return {{{}, Error{ErrorCode::too_large, floors.size() - 1, " decks are over the limit of ", max_decks}}};
    }
    PickedFloor first{};
    for (std::size_t deck = 0; deck < floors.size(); ++deck) {
        const FloorSurface& on = floors[deck];
        if (on.index == nullptr) {
            continue;
        }
        const Vector3 offset{static_cast<double>(on.origin.x), static_cast<double>(on.origin.y), 0};
        const Ray local{ray.origin + offset * -1, ray.direction};
        const Rect seen = options.area.clipped(Rect::at(on.origin, on.surface.size()));
        PickOptions within = options;
        within.area = seen.empty() ? Rect{} : Rect::at({seen.x0 - on.origin.x, seen.y0 - on.origin.y}, seen.size());
        Picked picked = pick(on.surface, *on.index, local, within);
        if (deck != 0 && picked->kind == HitKind::underground) {
            picked = detail::pick_from_below(on.surface, *on.index, local, within);
        }
        if (!picked.status) {
            return {{{}, deck == 0 ? picked.status : picked.status.error().within("deck ", deck)}};
        }
        if (picked && (!first || picked->distance <= first->distance + detail::flush_floors)) {
            picked.hit.point = picked->point + offset;
            picked.hit.tile = {picked->tile.x + on.origin.x, picked->tile.y + on.origin.y};
            first = {picked, static_cast<std::int32_t>(deck)};
        }
    }
    return first;
}

} // namespace elevation
