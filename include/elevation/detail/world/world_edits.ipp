#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/edit/dab.hpp>
#include <elevation/detail/world/ground_gaps.hpp>
#include <elevation/edit/holes.hpp>
#include <elevation/edit/sculpt.hpp>
#include <elevation/world/world.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// The tiles whose pages hold some of the cells of `tiles`: a corner on a border is in every page around it.
inline Rect reach_of_edit(Rect tiles, std::uint32_t kinds) {
    return (kinds & bit_of(LayerKind::heights)) != 0 ? tiles.grown(1) : tiles;
}

/// The tiles that an edit changes in more than a corner. One that opens or closes a gap in the corner heights decides
/// whether the tiles around it are ground.
inline Rect tiles_of_edit(Rect tiles, std::uint32_t kinds) {
    return (kinds & hole_kinds) != 0 ? reach_of_edit(tiles, kinds) : tiles;
}

/// The cells of a page that an edit may change.
inline LayerViews cells_of_edit(const PageSlot& slot, Rect tiles, std::uint32_t kinds) {
    const LayerViews own = slot.own_layers();
    LayerViews cells = layers_within(own, tiles);
    for (const LayerKind kind : {LayerKind::centres, LayerKind::blocked}) {
        cells[index_of(kind)] = own[index_of(kind)].within(tiles_of_edit(tiles, kinds));
    }
    return only(cells, kinds);
}

/// The layers that writing `source` changes.
inline std::uint32_t kinds_written(const PagePool& pool, const Surface& source, Tile origin) {
    const Rect tiles = Rect::at(origin, source.size());
    std::uint32_t kinds = !source.smooth.empty() && source.centres.empty() ? bit_of(LayerKind::centres) : 0;
    bool has_gaps = lacks_some(source.smooth) || lacks_some(source.centres);
    pool.for_each_loaded(tiles.grown(1), [&](const PageSlot& slot) {
        const LayerViews layers = slot.own_layers();
        kinds |= kinds_that_differ(source, origin, layers);
        has_gaps = has_gaps || GroundTiles{layers, tiles.grown(1)}.lacks_a_height();
    });
    const bool blocks = (kinds & hole_kinds) != 0 || (has_gaps && (kinds & height_kinds) != 0);
    return kinds | (blocks ? hole_kinds : 0) | ((kinds & height_kinds) != 0 ? bit_of(LayerKind::centres) : 0);
}

/// A page's own tiles, from (0, 0).
inline EditableGround ground_of(const PageSlot& slot, std::uint8_t locked_by) {
    const LayerViews layers = slot.own_layers();
    const Grid<std::uint8_t> blocked = grid_of<std::uint8_t>(layers[index_of(LayerKind::blocked)]);
    return {grid_of<float, Corner>(layers[index_of(LayerKind::heights)]),
            {},
            grid_of<std::uint8_t>(layers[index_of(LayerKind::holes)]),
            blocked,
            blocked,
            locked_by};
}

/// Calls `visit(key, tiles)` for each page that holds a cell of the stroke, with the tiles that change there, in order
/// of key and until it fails. Each page costs a pass over the stroke's blocks, and so no list of them is needed.
template <class Visit>
Status for_each_page_of(const Journal::Stroke& stroke, std::int32_t map, Visit visit) {
    for (std::uint64_t least = 0;;) {
        std::uint64_t next = UINT64_MAX;
        Rect tiles{};
        for (std::span<const std::byte> rest = stroke.changes; !rest.empty();) {
            const Rect touched = Journal::take_change(rest).tiles(1);
            const Rect pages = pages_under(touched);
            for (std::int32_t i = 0; i < static_cast<std::int32_t>(pages.size().area()); ++i) {
                const std::int32_t columns = pages.size().width;
                const std::uint32_t key = page_key(map, pages.x0 + i % columns, pages.y0 + i / columns).bits();
                if (key >= least && key <= next) {
                    tiles = key == next ? tiles.joined(touched) : touched;
                    next = key;
                }
            }
        }
        if (next == UINT64_MAX) {
            return {};
        }
        ELEVATION_TRY(visit(PageKey::from_bits(static_cast<std::uint32_t>(next)), tiles));
        least = next + 1;
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status World::begin_edit(Rect tiles, std::uint32_t kinds) {
    ELEVATION_TRY(require_writable());
    ELEVATION_TRY(require_consistent());
    const Rect reach = detail::reach_of_edit(tiles, kinds);
    ELEVATION_TRY(require_loaded(reach));
    if (!journal_.has_memory()) {
        return {};
    }
    const auto part_of = [&](const detail::PageSlot& slot) { return detail::cells_of_edit(slot, tiles, kinds); };
    std::uint64_t bytes = 0;
    pool_.for_each_loaded(reach, [&](const detail::PageSlot& slot) { bytes += journal_.room_needed(part_of(slot)); });
    Status status = journal_.make_room(bytes);
    pool_.for_each_loaded(
        reach, [&](const detail::PageSlot& slot) { status = status ? journal_.note_before(part_of(slot)) : status; });
    return status;
}

ELEVATION_API void World::finish_edit(Rect tiles, std::uint32_t kinds) {
    pool_.for_each_loaded(detail::reach_of_edit(tiles, kinds), [&](detail::PageSlot& slot) {
        journal_.note_after(detail::cells_of_edit(slot, tiles, kinds));
        pool_.edited(slot, detail::tiles_of_edit(tiles, kinds), kinds);
    });
}

ELEVATION_API Result<Rect> World::sculpt(const Brush& brush, Workspace& workspace) {
    using detail::LayerKind;
    using detail::LayerView;
    ELEVATION_TRY(validate(brush));
    const Rect tiles = detail::dab_tiles(brush, Placement::corners).clipped(world_bounds);
    const std::uint32_t kinds = detail::edits_holes(brush) ? detail::hole_kinds : detail::height_kinds;
    ELEVATION_TRY(begin_edit(tiles, kinds));
    if (detail::edits_holes(brush)) {
        pool_.for_each_loaded(tiles, [&](const detail::PageSlot& slot) {
            const Rect page = slot.key.tiles();
            detail::apply_hole_dab(detail::ground_of(slot, options_.locked_by), {page.x0, page.y0}, brush);
            detail::GroundTiles{slot.own_layers(), tiles}.block_gaps();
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
        const detail::LayerViews moved{LayerView::of(LayerKind::heights, copy.smooth, origin),
                                       LayerView::of(LayerKind::centres, copy.centres, origin)};
        pool_.for_each_loaded(tiles.grown(1), [&moved](const detail::PageSlot& slot) {
            const detail::LayerViews own = slot.own_layers();
            detail::copy_overlap(moved[0], own[0]);
            detail::copy_overlap(moved[1], own[1]);
        });
    }
    finish_edit(tiles, kinds);
    return tiles;
}

ELEVATION_API std::size_t World::scratch_bytes(double brush_radius) {
    const std::size_t cells = Size{detail::dab_side(brush_radius), detail::dab_side(brush_radius)}.area();
    const std::size_t a_byte_each = detail::Scratch::bytes_for<std::uint8_t>(cells);
    return detail::larger(
        sculpt_scratch_bytes(brush_radius) + 2 * detail::Scratch::bytes_for<float>(cells) + a_byte_each,
        paint_material_scratch_bytes(brush_radius) + detail::Scratch::bytes_for<Paint>(cells) + 3 * a_byte_each);
}

ELEVATION_API Result<Rect> World::set_holes(Rect area, bool open) {
    const Rect tiles = area.clipped(world_bounds);
    ELEVATION_TRY(begin_edit(tiles, detail::hole_kinds));
    pool_.for_each_loaded(tiles, [&](const detail::PageSlot& slot) {
        const Rect page = slot.key.tiles();
        detail::set_holes(detail::ground_of(slot, options_.locked_by),
                          detail::shifted(tiles.clipped(page), -page.x0, -page.y0), open);
        detail::GroundTiles{slot.own_layers(), tiles}.block_gaps();
    });
    finish_edit(tiles, detail::hole_kinds);
    return tiles;
}

ELEVATION_API Result<Rect> World::punch_holes(Rect area) { return set_holes(area, true); }
ELEVATION_API Result<Rect> World::repair_holes(Rect area) { return set_holes(area, false); }

ELEVATION_API Result<Rect> World::write(const Surface& source, Tile origin) {
    ELEVATION_TRY(detail::require_source(source, origin, scale()));
    const Rect tiles = Rect::at(origin, source.size());
    const Rect reach = source.smooth.empty() ? tiles : tiles.grown(1);
    ELEVATION_TRY(require_writable());
    ELEVATION_TRY(require_consistent());
    ELEVATION_TRY(require_loaded(reach));
    const std::uint32_t kinds = detail::kinds_written(pool_, source, origin);
    if (kinds == 0) {
        return Rect{};
    }
    ELEVATION_TRY(begin_edit(tiles, kinds));
    pool_.for_each_loaded(detail::reach_of_edit(tiles, kinds), [&](const detail::PageSlot& slot) {
        const detail::LayerViews layers = slot.own_layers();
        const auto paste = [&] { detail::paste(source, origin, layers); };
        if ((kinds & detail::hole_kinds) != 0) {
            detail::GroundTiles{layers, detail::tiles_of_edit(tiles, kinds)}.follow(paste, tiles);
        } else {
            paste();
        }
    });
    finish_edit(tiles, kinds);
    return reach.clipped(world_bounds);
}

/// Pages in storage go first, since only they can fail, and those already done are then put back as they were.
ELEVATION_API Result<Rect> World::replay(const detail::Journal::Stroke& stroke, double from, double to) {
    ELEVATION_TRY(require_writable());
    std::size_t rewritten = 0;
    const auto rewrite_stored = [&](std::optional<double> amount, std::size_t most) {
        rewritten = 0;
        return detail::for_each_page_of(stroke, options_.map, [&](PageKey key, Rect /*tiles*/) -> Status {
            const PageState state = state_of(key);
            if (rewritten == most || state == PageState::absent || state == PageState::loaded) {
                return {};
            }
            detail::PageSlot& slot = pool_.spare();
            ELEVATION_TRY(detail::PagePool::read(storage_, key, slot));
            if (amount) {
                detail::Journal::replay(stroke, *amount, slot.own_layers());
            }
            slot.kinds |= stroke.kinds;
            ELEVATION_TRY(pool_.save(storage_, slot));
            ++rewritten;
            return {};
        });
    };
    // Saving them unchanged finds a damaged page or a full disk while nothing is yet at stake. Storage that copies on
    // write then has room, since each later save frees the one before.
    ELEVATION_TRY(rewrite_stored(std::nullopt, SIZE_MAX));
    if (const Status status = rewrite_stored(to, SIZE_MAX); !status) {
        if (!rewrite_stored(from, rewritten)) {
            half_replayed_ = true;
            return status.error().within("a stroke is left half undone, until undo, redo or blend succeeds");
        }
        return status.error();
    }
    half_replayed_ = false;
    ELEVATION_TRY(detail::for_each_page_of(stroke, options_.map, [&](PageKey key, Rect tiles) -> Status {
        if (detail::PageSlot* const slot = pool_.loaded(key.x(), key.y())) {
            detail::Journal::replay(stroke, to, slot->own_layers());
            pool_.edited(*slot, tiles, stroke.kinds);
        }
        return {};
    }));
    return stroke.tiles.clipped(world_bounds);
}

ELEVATION_API Status World::require_consistent() const {
    if (half_replayed_) {
        return Error{ErrorCode::busy, "the storage failed with a stroke half undone: undo, redo or blend it again"};
    }
    return {};
}

ELEVATION_API void World::end_stroke() { journal_.close_stroke(1); }

/// A stroke that a failed `redo` left half done is the one to move, and counts as done only once that succeeds.
ELEVATION_API Result<Rect> World::settle(double amount) {
    const detail::Journal::Stroke stroke = half_redone_ ? journal_.next() : journal_.previous();
    Result<Rect> changed = replay(stroke, half_redone_ ? 0 : journal_.blend(), amount);
    if (changed && std::exchange(half_redone_, false)) {
        journal_.step_forward();
    }
    if (changed) {
        journal_.set_blend(amount);
    }
    return changed;
}

ELEVATION_API Result<Rect> World::undo() {
    end_stroke();
    Result<Rect> changed = settle(0);
    if (changed) {
        journal_.step_back();
    }
    return changed;
}

ELEVATION_API Result<Rect> World::redo() {
    end_stroke();
    if (half_replayed_) {
        return settle(1);
    }
    ELEVATION_TRY(journal_.require_settled());
    Result<Rect> changed = replay(journal_.next(), 0, 1);
    half_redone_ = half_replayed_;
    if (changed) {
        journal_.step_forward();
    }
    return changed;
}

ELEVATION_API Result<Rect> World::blend(double amount) {
    ELEVATION_TRY(detail::require_between("amount", amount, 0, 1));
    end_stroke();
    return settle(amount);
}

} // namespace elevation
