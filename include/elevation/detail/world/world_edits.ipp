#pragma once

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/edit/dab.hpp>
#include <elevation/detail/world/stamp.hpp>
#include <elevation/edit/holes.hpp>
#include <elevation/edit/sculpt.hpp>
#include <elevation/world/world.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// The tiles whose pages hold some of the cells of `tiles`: a corner on a border is in every page around it.
inline Rect reach_of_edit(Rect tiles, std::uint32_t kinds) {
    return (kinds & bit_of(SheetKind::heights)) != 0 ? tiles.grown(1) : tiles;
}

/// A page's own tiles, from (0, 0).
inline EditableGround ground_of(const PageSlot& slot, std::uint8_t locked_by) {
    const Sheets sheets = slot.own_sheets();
    const Grid<std::uint8_t> blocked = grid_of<std::uint8_t>(sheets[index_of(SheetKind::blocked)]);
    return {grid_of<float, Corner>(sheets[index_of(SheetKind::heights)]),
            {},
            grid_of<std::uint8_t>(sheets[index_of(SheetKind::holes)]),
            blocked,
            blocked,
            locked_by};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status World::begin_edit(Rect tiles, std::uint32_t kinds) {
    ELEVATION_TRY(require_writable());
    ELEVATION_TRY(require_whole());
    const Rect reach = detail::reach_of_edit(tiles, kinds);
    ELEVATION_TRY(require_loaded(reach));
    if (!journal_.has_memory()) {
        return {};
    }
    const auto part_of = [&](const detail::PageSlot& slot) {
        return detail::only(detail::sheets_within(slot.own_sheets(), tiles), kinds);
    };
    std::size_t blocks = 0;
    pool_.for_each_loaded(reach,
                          [&](const detail::PageSlot& slot) { blocks += journal_.count_new_blocks(part_of(slot)); });
    Status status = journal_.make_room(blocks);
    pool_.for_each_loaded(
        reach, [&](const detail::PageSlot& slot) { status = status ? journal_.note_before(part_of(slot)) : status; });
    return status;
}

ELEVATION_API void World::finish_edit(Rect tiles, std::uint32_t kinds) {
    pool_.for_each_loaded(detail::reach_of_edit(tiles, kinds), [&](detail::PageSlot& slot) {
        journal_.note_after(detail::only(detail::sheets_within(slot.own_sheets(), tiles), kinds));
        pool_.edited(slot, tiles, kinds);
    });
}

ELEVATION_API Result<Rect> World::sculpt(const Brush& brush, Workspace& workspace) {
    using detail::Sheet;
    using detail::SheetKind;
    ELEVATION_TRY(validate(brush));
    const Rect tiles = detail::dab_tiles(brush, Placement::corners).clipped(world_bounds);
    const std::uint32_t kinds = detail::edits_holes(brush) ? detail::hole_kinds : detail::height_kinds;
    ELEVATION_TRY(begin_edit(tiles, kinds));
    if (detail::edits_holes(brush)) {
        pool_.for_each_loaded(tiles, [&](const detail::PageSlot& slot) {
            const Rect page = slot.key.tiles();
            detail::apply_hole_dab(detail::ground_of(slot, options_.locked_by), {page.x0, page.y0}, brush);
        });
    } else if (!tiles.empty()) {
        // Smoothing reads across borders and levelling averages across them, so the dab works on one copy.
        detail::Scratch scratch{workspace};
        const WorldGrids copy{.smooth = scratch.take_grid<float, Corner>(tiles.size().corners()),
                              .centres = scratch.take_grid<float>(tiles.size()),
                              .blocked =
                                  scratch.take_grid<std::uint8_t>(options_.locked_by != 0 ? tiles.size() : Size{})};
        ELEVATION_TRY(scratch.status());
        ELEVATION_TRY(read(tiles, copy));
        const Tile origin{tiles.x0, tiles.y0};
        const EditableGround ground{copy.smooth, copy.centres, {}, {}, copy.blocked, options_.locked_by};
        ELEVATION_TRY(detail::apply_height_dab(ground, origin, brush, workspace));
        const detail::Sheets moved{Sheet::of(SheetKind::heights, copy.smooth, origin),
                                   Sheet::of(SheetKind::centres, copy.centres, origin)};
        pool_.for_each_loaded(tiles.grown(1), [&moved](const detail::PageSlot& slot) {
            const detail::Sheets own = slot.own_sheets();
            detail::copy_overlap(moved[0], own[0]);
            detail::copy_overlap(moved[1], own[1]);
        });
    }
    finish_edit(tiles, kinds);
    return tiles;
}

ELEVATION_API std::size_t World::scratch_bytes(double brush_radius) {
    const std::size_t cells = Size{detail::dab_side(brush_radius), detail::dab_side(brush_radius)}.area();
    return sculpt_scratch_bytes(brush_radius) + 2 * detail::Scratch::bytes_for<float>(cells) +
           detail::Scratch::bytes_for<std::uint8_t>(cells);
}

ELEVATION_API Result<Rect> World::set_holes(Rect area, bool open) {
    const Rect tiles = area.clipped(world_bounds);
    ELEVATION_TRY(begin_edit(tiles, detail::hole_kinds));
    pool_.for_each_loaded(tiles, [&](const detail::PageSlot& slot) {
        const Rect page = slot.key.tiles();
        detail::set_holes(detail::ground_of(slot, options_.locked_by),
                          detail::shifted(tiles.clipped(page), -page.x0, -page.y0), open);
    });
    finish_edit(tiles, detail::hole_kinds);
    return tiles;
}

ELEVATION_API Result<Rect> World::punch_holes(Rect area) { return set_holes(area, true); }
ELEVATION_API Result<Rect> World::repair_holes(Rect area) { return set_holes(area, false); }

ELEVATION_API Result<Rect> World::write(const Surface& source, Tile origin) {
    ELEVATION_TRY(detail::require_source(source, origin, scale()));
    const Rect tiles = Rect::at(origin, source.size());
    const std::uint32_t kinds = detail::kinds_stamped(source);
    ELEVATION_TRY(begin_edit(tiles, kinds));
    const Rect reach = detail::reach_of_edit(tiles, kinds);
    pool_.for_each_loaded(reach, [&](const detail::PageSlot& slot) {
        detail::stamp(source, origin, slot.own_sheets());
        if ((kinds & detail::hole_kinds) != 0) {
            detail::block_holes(slot.own_sheets(), tiles, !source.holes.empty() && source.tiers.blocked.empty());
        }
    });
    finish_edit(tiles, kinds);
    return reach.clipped(world_bounds);
}

} // namespace elevation
