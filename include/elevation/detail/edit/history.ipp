#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/edit/history.hpp>

namespace elevation {
namespace detail {
inline namespace ELEVATION_ISA {

inline LayerViews layers_of(const EditableGround& ground) {
    return {LayerView::of(LayerKind::heights, ground.heights.cells()),
            LayerView::of(LayerKind::centres, ground.centres),
            LayerView::of(LayerKind::holes, ground.holes),
            LayerView::of(LayerKind::blocked, ground.blocked),
            LayerView{LayerKind::level},
            LayerView{LayerKind::ramp}};
}

} // namespace ELEVATION_ISA
} // namespace detail

ELEVATION_API Result<History> History::create(std::size_t budget, Allocator allocator) {
    History history;
    ELEVATION_TRY(history.journal_.reserve(budget, allocator));
    return history;
}

ELEVATION_API Status History::require_fit(const EditableGround& ground, std::uint32_t kinds) const {
    if (!journal_.has_memory()) {
        return Error{ErrorCode::invalid_argument, "the history was moved from, or not made by History::create"};
    }
    ELEVATION_TRY(detail::require_grids(ground));
    if (bytes_used() == 0) {
        return {};
    }
    if (ground.tiles() != tiles_) {
        return Error{ErrorCode::size_mismatch, "the ground has ", ground.tiles(), " tiles, and the history is for ",
                     tiles_};
    }
    if (ground.heights.placement() != placement_) {
        return Error{ErrorCode::size_mismatch, "heights has another placement than the history's strokes"};
    }
    constexpr std::array<const char*, 4> names{"heights", "centres", "holes", "blocked"};
    const detail::LayerViews layers = detail::layers_of(ground);
    for (std::size_t kind = 0; kind < names.size(); ++kind) {
        if ((kinds >> kind & 1U) != 0 && layers[kind].cells.empty()) {
            return Error{ErrorCode::size_mismatch, names[kind], " is absent, and the stroke holds some"};
        }
    }
    return {};
}

ELEVATION_API Status History::remember(const EditableGround& ground, Rect area) {
    ELEVATION_TRY(require_fit(ground, 0));
    tiles_ = ground.tiles();
    placement_ = ground.heights.placement();
    const Rect tiles = area.clipped(Rect::of(ground.tiles()));
    return journal_.note_before(
        detail::layers_within(detail::layers_of(ground), tiles, placement_ == Placement::corners ? 1 : 0));
}

ELEVATION_API Status History::end_stroke(const EditableGround& ground) {
    ELEVATION_TRY(require_fit(ground, journal_.open_kinds()));
    journal_.note_after(detail::layers_of(ground));
    journal_.close_stroke(placement_ == Placement::corners ? 1 : 0);
    return {};
}

ELEVATION_API Result<Rect> History::replay(const EditableGround& ground, const detail::Journal::Stroke& stroke,
                                           double amount) const {
    ELEVATION_TRY(require_fit(ground, stroke.kinds));
    detail::Journal::replay(stroke, amount, detail::layers_of(ground));
    return stroke.tiles.clipped(Rect::of(ground.tiles()));
}

ELEVATION_API Result<Rect> History::undo(const EditableGround& ground) {
    ELEVATION_TRY(end_stroke(ground));
    Result<Rect> changed = replay(ground, journal_.previous(), 0);
    if (changed) {
        journal_.step_back();
    }
    return changed;
}

ELEVATION_API Result<Rect> History::redo(const EditableGround& ground) {
    ELEVATION_TRY(end_stroke(ground));
    ELEVATION_TRY(journal_.require_settled());
    Result<Rect> changed = replay(ground, journal_.next(), 1);
    if (changed) {
        journal_.step_forward();
    }
    return changed;
}

ELEVATION_API Result<Rect> History::blend(const EditableGround& ground, double amount) {
    ELEVATION_TRY(detail::require_between("amount", amount, 0, 1));
    ELEVATION_TRY(end_stroke(ground));
    Result<Rect> changed = replay(ground, journal_.previous(), amount);
    if (changed) {
        journal_.set_blend(amount);
    }
    return changed;
}

ELEVATION_API void History::clear() { journal_.clear(); }

} // namespace elevation
