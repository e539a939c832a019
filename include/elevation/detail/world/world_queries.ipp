#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/world/layer_copy.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/world/world.hpp>

namespace elevation {
namespace detail {
inline namespace ELEVATION_ISA {
namespace querying {

/// A point of the world on a page's surface, or why it is on none.
struct Place {
    const PageSlot* slot = nullptr;
    Point2 point{};
    Size tiles{}; ///< Where the point is on the world's east or north edge, the surface ends with the page.
    Footing footing = Footing::off_map;

    [[nodiscard]] Surface surface(const PagePool& pool, const WorldScale& scale) const {
        const Surface whole = pool.page_in(*slot, scale).surface;
        if (tiles == whole.size()) {
            return whole;
        }
        const Rect part = Rect::of(tiles);
        return {{tiles, whole.tiers.level.window(part), whole.tiers.ramp.window(part)},
                whole.smooth.window(part),
                whole.centres.window(part),
                whole.holes.window(part),
                whole.tier_height,
                whole.smooth_scale};
    }
};

/// A point on a border belongs to the page east or north of it, unless that does not exist.
inline Place place_of(const World& world, const PagePool& pool, std::int32_t map, Point2 point) {
    const Tile tile = tile_at(point);
    if (!world_bounds.grown(1).contains(tile)) {
        return {};
    }
    for (std::int32_t back = 0; back < 4; ++back) {
        const Tile owner{tile.x - (back & 1), tile.y - (back >> 1)};
        if (!world_bounds.contains(owner) || (owner.x != tile.x && point.x != tile.x) ||
            (owner.y != tile.y && point.y != tile.y)) {
            continue;
        }
        if (const PageSlot* const slot = pool.loaded(owner.x >> 7, owner.y >> 7)) {
            const Tile origin = Page{slot->key}.origin();
            // Just west or south of zero, the subtraction can round up into the border.
            const auto local = [](double offset, bool on_edge) {
                return on_edge ? offset : smaller(offset, Page::area.x1 - 0x1p-45);
            };
            const bool east = owner.x != tile.x;
            const bool north = owner.y != tile.y;
            return {slot,
                    {local(point.x - origin.x, east), local(point.y - origin.y, north)},
                    {Page::area.x1 + (east ? 0 : page_border), Page::area.y1 + (north ? 0 : page_border)}};
        }
        if (world.state_of(page_key(map, owner.x >> 7, owner.y >> 7)) != PageState::absent) {
            return {.footing = Footing::not_loaded};
        }
    }
    return {};
}

} // namespace querying
} // namespace ELEVATION_ISA
} // namespace detail

ELEVATION_API Height World::height_at(Point2 point) const {
    const detail::querying::Place place = detail::querying::place_of(*this, pool_, options_.map, point);
    return place.slot == nullptr ? Height{.footing = place.footing}
                                 : elevation::height_at(place.surface(pool_, scale()), place.point);
}

ELEVATION_API Float3 World::normal_at(Point2 point) const {
    const detail::querying::Place place = detail::querying::place_of(*this, pool_, options_.map, point);
    return place.slot == nullptr ? Float3{0, 0, 1} : elevation::normal_at(place.surface(pool_, scale()), place.point);
}

ELEVATION_API bool World::can_step(Tile from, Tile to, std::uint8_t stops) const {
    const auto slot_at = [this](std::int32_t x, std::int32_t y) { return pool_.loaded(x >> 7, y >> 7); };
    const detail::PageSlot* const slot = slot_at(from.x, from.y);
    if (slot == nullptr) {
        return false;
    }
    if (!slot->key.tiles().contains(to) &&
        (slot_at(to.x, to.y) == nullptr || slot_at(from.x, to.y) == nullptr || slot_at(to.x, from.y) == nullptr)) {
        return false;
    }
    const Page page = pool_.page_in(*slot, scale());
    const Tile origin = page.origin();
    return elevation::can_step(page.surface.tiers.stopped_by(stops), {from.x - origin.x, from.y - origin.y},
                               {to.x - origin.x, to.y - origin.y});
}

ELEVATION_API Status World::read(Rect area, const WorldGrids& out) const {
    using detail::LayerKind;
    using detail::LayerView;
    ELEVATION_TRY(require_made());
    const Size size = area.size();
    ELEVATION_TRY(detail::require_map_size(size));
    if (area.clipped(world_bounds.grown(max_side)) != area) {
        return Error{ErrorCode::invalid_argument, "the area ", area, " is far outside the world's bounds"};
    }
    ELEVATION_TRY(detail::allow_grid("smooth", out.smooth, size.corners()));
    ELEVATION_TRY(detail::allow_grid("centres", out.centres, size));
    ELEVATION_TRY(detail::allow_grid("holes", out.holes, size));
    ELEVATION_TRY(detail::allow_grid("blocked", out.blocked, size));
    ELEVATION_TRY(detail::allow_grid("level", out.level, size));
    ELEVATION_TRY(detail::allow_grid("ramp", out.ramp, size));
    ELEVATION_TRY(detail::allow_grid("sight_blockers", out.sight_blockers, size));
    ELEVATION_TRY(detail::allow_grid("unbuildable", out.unbuildable, size));
    ELEVATION_TRY(detail::allow_grid("paint", out.paint, size));
    ELEVATION_TRY(require_room(options_.sight_blockers || out.sight_blockers.empty(), "sight_blockers"));
    ELEVATION_TRY(require_room(options_.unbuildable || out.unbuildable.empty(), "unbuildable"));
    ELEVATION_TRY(require_room(options_.paint || out.paint.empty(), "paint"));
    ELEVATION_TRY(require_loaded(area));

    std::size_t covered = 0;
    pool_.for_each_loaded(
        area, [&](const detail::PageSlot& slot) { covered += slot.key.tiles().clipped(area).size().area(); });
    if (covered != size.area()) {
        out.smooth.fill(missing_height);
        out.centres.fill(missing_height);
        out.holes.fill(1);
        out.blocked.fill(blocked_by::hole);
        out.level.fill(0);
        out.ramp.fill(0);
        out.sight_blockers.fill(0);
        out.unbuildable.fill(0);
        out.paint.fill({});
    }
    const Tile origin{area.x0, area.y0};
    const detail::LayerViews layers{LayerView::of(LayerKind::heights, out.smooth, origin),
                                    LayerView::of(LayerKind::centres, out.centres, origin),
                                    LayerView::of(LayerKind::holes, out.holes, origin),
                                    LayerView::of(LayerKind::blocked, out.blocked, origin),
                                    LayerView::of(LayerKind::level, out.level, origin),
                                    LayerView::of(LayerKind::ramp, out.ramp, origin),
                                    LayerView::of(LayerKind::paint, out.paint, origin),
                                    LayerView::of(LayerKind::sight_blockers, out.sight_blockers, origin),
                                    LayerView::of(LayerKind::unbuildable, out.unbuildable, origin)};
    pool_.for_each_loaded(area.grown(1), [&layers](const detail::PageSlot& slot) {
        detail::copy_overlap(slot.own_layers(), layers, detail::all_kinds);
    });
    return {};
}

ELEVATION_API Result<Map> World::copy(Rect area, Allocator allocator) const {
    ELEVATION_TRY(require_made());
    Map map;
    map.size = area.size();
    ELEVATION_TRY(detail::admit(options_.limits, map.size.width, map.size.height,
                                options_.sight_blockers || options_.unbuildable ? 14 : 12));
    ELEVATION_TRY(require_loaded(area));
    ELEVATION_TRY(assign(map.smooth, CornerLayer<float>::create(map.size.corners(), 0, allocator)));
    ELEVATION_TRY(assign(map.centres, Layer<float>::create(map.size, 0, allocator)));
    for (Layer<std::uint8_t>* const layer : {&map.holes, &map.blocked, &map.level, &map.ramp}) {
        ELEVATION_TRY(assign(*layer, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    }
    if (options_.sight_blockers) {
        ELEVATION_TRY(assign(map.sight_blockers, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    }
    if (options_.unbuildable) {
        ELEVATION_TRY(assign(map.unbuildable, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    }
    ELEVATION_TRY(read(area, {map.smooth, map.centres, map.holes, map.blocked, map.level, map.ramp, map.sight_blockers,
                              map.unbuildable}));
    map.tier_height = scale().tier_height;
    map.smooth_scale = scale().smooth_scale;
    map.cell_size = scale().cell_size;
    return map;
}

} // namespace elevation
