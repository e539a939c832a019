#pragma once

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/world/layer_copy.hpp>
#include <elevation/world/world.hpp>

namespace elevation {

ELEVATION_API Result<Rect> World::paint_material(const PaintBrush& brush, Workspace& workspace) {
    ELEVATION_TRY(validate(brush));
    ELEVATION_TRY(require_writable());
    ELEVATION_TRY(require_room(options_.paint, "paint"));
    const Rect tiles = detail::paint_dab_tiles(brush).clipped(world_bounds);
    if (tiles.empty()) {
        return Rect{};
    }
    // The way round a cliff may lead over another page, so the dab works on one copy.
    const Rect reach = brush.stop_at_cliffs ? detail::paint_dab_reach(brush).clipped(world_bounds) : tiles;
    const Size size = reach.size();
    detail::Scratch scratch{workspace};
    const WorldGrids copy{.blocked = scratch.take_grid<std::uint8_t>(options_.locked_by != 0 ? size : Size{}),
                          .level = scratch.take_grid<std::uint8_t>(brush.stop_at_cliffs ? size : Size{}),
                          .ramp = scratch.take_grid<std::uint8_t>(brush.stop_at_cliffs ? size : Size{}),
                          .paint = scratch.take_grid<Paint>(size)};
    ELEVATION_TRY(scratch.status());
    ELEVATION_TRY(read(reach, copy));
    const EditableGround ground{.locked = copy.blocked,
                                .locked_by = options_.locked_by,
                                .level = copy.level,
                                .ramp = copy.ramp,
                                .paint = copy.paint};
    ELEVATION_TRY(detail::apply_paint_dab(ground, {reach.x0, reach.y0}, brush, workspace));
    return write_paint(copy.paint.window(detail::shifted(tiles, -reach.x0, -reach.y0)), {tiles.x0, tiles.y0});
}

ELEVATION_API Result<Rect> World::write_paint(Grid<const Paint> source, Tile origin) {
    using detail::LayerKind;
    ELEVATION_TRY(require_writable());
    ELEVATION_TRY(require_room(options_.paint, "paint"));
    ELEVATION_TRY(detail::require_source({.tiers = {.size = source.size()}}, origin, scale()));
    ELEVATION_TRY(detail::require_grid("source", source, source.size()));
    const Rect tiles = Rect::at(origin, source.size()).clipped(world_bounds);
    ELEVATION_TRY(begin_edit(tiles, bit_of(LayerKind::paint)));
    pool_.for_each_loaded(tiles, [&](const detail::PageSlot& slot) {
        detail::copy_overlap(detail::ConstLayerView::of(LayerKind::paint, source, origin),
                             slot.own_layers()[index_of(LayerKind::paint)]);
    });
    finish_edit(tiles, bit_of(LayerKind::paint));
    return tiles;
}

} // namespace elevation
