#pragma once

#include <elevation/detail/world/ray_stretch.hpp>
#include <elevation/world/world.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::paging {

/// Calls `visit(x, y, distance)` for the pages that a ray of unit length touches, and a few that it only just misses,
/// so that rounding opens no crack between two. It goes a strip of pages at a time until that starts beyond `limit`,
/// which `visit` may lower.
template <class Visit>
void walk_pages(const Ray& ray, Rect area, const double& limit, Visit visit) {
    constexpr double slack = 1e-6;
    const bool steep = magnitude(ray.direction.y) > magnitude(ray.direction.x);
    const Point2 start = steep ? Point2{ray.origin.y, ray.origin.x} : Point2{ray.origin.x, ray.origin.y};
    const Point2 rate = steep ? Point2{ray.direction.y, ray.direction.x} : Point2{ray.direction.x, ray.direction.y};
    const Rect bounds = steep ? Rect{area.y0, area.x0, area.y1, area.x1} : area;
    const auto inside = [&](Stretch part, Rect tiles) {
        return part.within(start.x, rate.x, tiles.x0 - slack, tiles.x1 + slack)
            .within(start.y, rate.y, tiles.y0 - slack, tiles.y1 + slack);
    };
    const auto pages_of = [&](Stretch part) {
        const auto tile = [&](double at) { return Rect::at(tile_at({start.x + at * rate.x, start.y + at * rate.y})); };
        return part.empty() ? Rect{} : pages_under(tile(part.from).joined(tile(part.to)).grown(1).clipped(bounds));
    };
    const Stretch whole = inside({0, limit}, bounds);
    const Rect strips = pages_of(whole);
    for (std::int32_t i = 0; i < strips.x1 - strips.x0; ++i) {
        const std::int32_t x = rate.x < 0 ? strips.x1 - 1 - i : strips.x0 + i;
        const Stretch strip = inside(whole, {x * page_side, bounds.y0, (x + 1) * page_side, bounds.y1});
        if (!strip.empty() && strip.from > limit) {
            return;
        }
        const Rect pages = pages_of(strip);
        for (std::int32_t y = pages.y0; y < pages.y1; ++y) {
            const Stretch page = inside(strip, Rect::at({x * page_side, y * page_side}, {page_side, page_side}));
            if (!page.empty() && page.from <= limit) {
                visit(steep ? y : x, steep ? x : y, page.from);
            }
        }
    }
}

/// Of two hits at one place on a border, that of the page to which the point belongs.
inline bool is_better(const Hit& hit, const Hit& best) {
    return !best || hit.distance < best.distance ||
           (hit.distance == best.distance && hit.tile.x + hit.tile.y > best.tile.x + best.tile.y);
}

} // namespace detail::inline ELEVATION_ISA::paging

ELEVATION_API WorldPick World::pick(const Ray& ray, Workspace& workspace, const PickOptions& options) {
    WorldPick best;
    best.status = require_made();
    best.status = best.status ? detail::paging::require_ray(ray, options.max_distance) : best.status;
    const Rect area = options.area.clipped(world_bounds);
    if (!best.status || area.empty()) {
        return best;
    }
    double limit = detail::paging::limit_of(options);
    double first_unloaded = 2 * PickOptions{}.max_distance;
    const auto visit = [&](std::int32_t x, std::int32_t y, double distance) {
        detail::PageSlot* const slot = pool_.loaded(x, y);
        if (slot == nullptr) {
            if (distance < first_unloaded && state_of(detail::page_key(options_.map, x, y)) != PageState::absent) {
                first_unloaded = distance;
            }
            return;
        }
        const Page page = pool_.page_in(*slot, scale());
        const Tile origin = page.origin();
        const Vector3 offset{static_cast<double>(origin.x), static_cast<double>(origin.y), 0};
        if (!slot->unindexed.empty()) {
            // The surface is sound and of the index's size, so this cannot fail.
            static_cast<void>(slot->index.update(
                page.surface, detail::shifted(std::exchange(slot->unindexed, {}), -origin.x, -origin.y), workspace));
        }
        Hit hit =
            *elevation::pick(page.surface, slot->index, {ray.origin + offset * -1, ray.direction},
                             {options.max_distance, detail::shifted(area, -origin.x, -origin.y).clipped(Page::area)});
        hit.point = hit.point + offset;
        hit.tile = {hit.tile.x + origin.x, hit.tile.y + origin.y};
        if (hit && detail::paging::is_better(hit, best.hit)) {
            best.hit = hit;
            limit = hit.distance;
        }
    };
    detail::paging::walk_pages({ray.origin, detail::unit_length(ray.direction)}, area, limit, visit);
    best.crossed_unloaded = first_unloaded <= limit;
    return best;
}

} // namespace elevation
