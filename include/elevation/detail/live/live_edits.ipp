#pragma once

// Edits write the bare terrain. What units read is made again from it and from the blockers that meet the edit, so a
// blocker has nothing to remember of what lay under it.

#include <elevation/core/validate.hpp>
#include <elevation/detail/live/blocking.hpp>
#include <elevation/edit/holes.hpp>
#include <elevation/edit/tier_edits.hpp>
#include <elevation/live/live_map.hpp>

namespace elevation {

/// Makes the tiles of `area` what the terrain and the blockers say, and marks them as stale.
ELEVATION_API void LiveMap::lay_blockers(Rect area) {
    namespace blocking = detail::blocking;
    area = area.clipped(Rect::of(size()));
    if (area.empty()) {
        return;
    }
    blocking::copy_window(terrain_.blocked, blocked_, area);
    blocking::copy_window(terrain_.sight_blockers, sight_blockers_, area);
    // A free slot's blocker has no area.
    for (const detail::Slots<Blocker, BlockerId>::Slot& slot : blockers_.all()) {
        if (slot.value.lifts != 0) {
            blocking::change_bits(blocked_.grid().window(slot.value.area.clipped(area)), slot.value.lifts, 0);
        }
    }
    for (const detail::Slots<Blocker, BlockerId>::Slot& slot : blockers_.all()) {
        blocking::stamp(slot.value, area, blocked_, sight_blockers_);
    }
    stale_tiers_.add(area);
}

ELEVATION_API Result<BlockerId> LiveMap::place(const Blocker& blocker, Workspace& workspace) {
    ELEVATION_TRY(prepare(workspace));
    ELEVATION_TRY(detail::blocking::require_blocker(blocker, tiers()));
    Result<BlockerId> id = blockers_.add(blocker, max_blockers, "blockers");
    ELEVATION_TRY(id);
    const Rect area = blocker.area.clipped(Rect::of(size()));
    if (blocker.lifts == 0) {
        detail::blocking::stamp(blocker, area, blocked_, sight_blockers_);
        stale_tiers_.add(area);
    } else {
        lay_blockers(area);
    }
    if (const Status followed = catch_up(workspace); !followed) {
        blockers_.remove(*id); // Nobody would have its id.
        lay_blockers(area);
        return followed.error();
    }
    return id;
}

ELEVATION_API Status LiveMap::change(BlockerId id, const Blocker& blocker, Workspace& workspace) {
    ELEVATION_TRY(prepare(workspace));
    Blocker* const standing = blockers_.find(id);
    if (standing == nullptr) {
        return detail::blocking::stale(id);
    }
    ELEVATION_TRY(detail::blocking::require_blocker(blocker, tiers()));
    // The new place first, so that the fog explores nothing between one puff of smoke and the next.
    const Rect left = std::exchange(*standing, blocker).area;
    lay_blockers(blocker.area);
    lay_blockers(left);
    return catch_up(workspace);
}

ELEVATION_API Status LiveMap::remove(BlockerId id, Workspace& workspace) {
    ELEVATION_TRY(prepare(workspace));
    const std::optional<Blocker> standing = blocker(id);
    if (!standing) {
        return detail::blocking::stale(id);
    }
    blockers_.remove(id);
    lay_blockers(standing->area);
    return catch_up(workspace);
}

ELEVATION_API std::optional<Blocker> LiveMap::blocker(BlockerId id) const {
    const Blocker* const standing = blockers_.find(id);
    return standing != nullptr ? std::optional<Blocker>{*standing} : std::nullopt;
}

/// `edit()` writes the terrain, and returns the tiles that it changed.
template <class Edit>
ELEVATION_PER_ISA Result<Rect> LiveMap::edit_terrain(Touches touches, Workspace& workspace, const Edit& edit) {
    ELEVATION_TRY(prepare(workspace));
    Result<Rect> dirty = edit();
    ELEVATION_TRY(dirty);
    if (touches != Touches::surface) {
        lay_blockers(*dirty);
    }
    if (touches != Touches::tiers) {
        stale_surface_.add(dirty->clipped(Rect::of(size())));
    }
    ELEVATION_TRY(catch_up(workspace));
    return dirty;
}

ELEVATION_API Result<Rect> LiveMap::set_level(Rect area, std::int32_t level, Workspace& workspace) {
    return edit_terrain(Touches::both, workspace,
                        [&] { return elevation::set_level(terrain_, area, level, history()); });
}

ELEVATION_API Result<Rect> LiveMap::carve_ramp(Rect area, Workspace& workspace, std::uint8_t stops) {
    return edit_terrain(Touches::both, workspace,
                        [&] { return elevation::carve_ramp(terrain_, area, stops, history()); });
}

ELEVATION_API Result<Rect> LiveMap::destroy_ramp(Rect area, Workspace& workspace) {
    return edit_terrain(Touches::both, workspace, [&] { return elevation::destroy_ramp(terrain_, area, history()); });
}

ELEVATION_API Result<Rect> LiveMap::sculpt_cliffs(const CliffBrush& brush, Workspace& workspace) {
    return edit_terrain(Touches::both, workspace, [&] {
        return elevation::sculpt_cliffs(EditableGround::of(terrain_), brush, workspace, history());
    });
}

ELEVATION_API Result<Rect> LiveMap::sculpt(const Brush& brush, Workspace& workspace) {
    const bool blocks = brush.tool == BrushTool::punch || brush.tool == BrushTool::repair;
    return edit_terrain(blocks ? Touches::both : Touches::surface, workspace,
                        [&] { return elevation::sculpt(EditableGround::of(terrain_), brush, workspace, history()); });
}

ELEVATION_API Result<Rect> LiveMap::punch_holes(Rect area, Workspace& workspace) {
    return edit_terrain(Touches::both, workspace,
                        [&] { return elevation::punch_holes(EditableGround::of(terrain_), area, history()); });
}

ELEVATION_API Result<Rect> LiveMap::repair_holes(Rect area, Workspace& workspace) {
    return edit_terrain(Touches::both, workspace,
                        [&] { return elevation::repair_holes(EditableGround::of(terrain_), area, history()); });
}

ELEVATION_API Result<Rect> LiveMap::fell(Rect area, Workspace& workspace, std::uint8_t reasons) {
    return edit_terrain(Touches::tiers, workspace, [&] { return elevation::fell(terrain_, area, reasons, history()); });
}

ELEVATION_API Status LiveMap::update(Rect dirty, Workspace& workspace) {
    ELEVATION_TRY(require_sound());
    // Marked before anything else can fail, since the edit is made already.
    lay_blockers(dirty);
    stale_surface_.add(dirty.clipped(Rect::of(size())));
    ELEVATION_TRY(workspace.reserve(scratch_bytes_));
    return catch_up(workspace);
}

ELEVATION_API Status LiveMap::require_history() const {
    ELEVATION_TRY(require_sound());
    if (!history_) {
        return Error{ErrorCode::invalid_argument, "this live map has no history: set the options' `history_bytes`"};
    }
    return {};
}

ELEVATION_API Status LiveMap::end_stroke() {
    ELEVATION_TRY(require_history());
    return history_->end_stroke(EditableGround::of(terrain_));
}

ELEVATION_API Result<Rect> LiveMap::undo(Workspace& workspace) {
    ELEVATION_TRY(require_history());
    return edit_terrain(Touches::both, workspace, [&] { return history_->undo(EditableGround::of(terrain_)); });
}

ELEVATION_API Result<Rect> LiveMap::redo(Workspace& workspace) {
    ELEVATION_TRY(require_history());
    return edit_terrain(Touches::both, workspace, [&] { return history_->redo(EditableGround::of(terrain_)); });
}

} // namespace elevation
