#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/edit/history.hpp>

namespace elevation {
namespace detail {
inline namespace ELEVATION_ISA {

inline constexpr std::uint32_t every_ground_kind = (1U << ground_kinds) - 1;

/// A budget that holds these must do for a stroke, whatever other layers `EditableGround::of` brings along.
inline constexpr std::uint32_t budgeted_kinds = height_kinds | hole_kinds | bit_of(LayerKind::paint);

/// Those that are not among `kinds` are absent.
inline GroundViews layers_of(const EditableGround& ground, std::uint32_t kinds) {
    const auto view = [kinds](LayerKind kind, auto grid) {
        return (kinds & bit_of(kind)) != 0 ? LayerView::of(kind, grid) : LayerView{kind};
    };
    return {view(LayerKind::heights, ground.heights.cells()),
            view(LayerKind::centres, ground.centres),
            view(LayerKind::holes, ground.holes),
            view(LayerKind::blocked, ground.blocked),
            view(LayerKind::level, ground.level),
            view(LayerKind::ramp, ground.ramp),
            view(LayerKind::paint, ground.paint),
            view(LayerKind::sight_blockers, ground.sight_blockers),
            view(LayerKind::unbuildable, ground.unbuildable),
            view(LayerKind::water_depth, ground.water_depth_256ths)};
}

/// Each layer of `kinds` is there, and fits the ground.
inline Status require_layers(const EditableGround& ground, std::uint32_t kinds) {
    constexpr std::array<const char*, ground_kinds> names{
        "heights", "centres", "holes",          "blocked",     "level",
        "ramp",    "paint",   "sight_blockers", "unbuildable", "water_depth_256ths"};
    for (const LayerView& layer : layers_of(ground, kinds)) {
        const char* const name = names[index_of(layer.kind)];
        if ((kinds & bit_of(layer.kind)) == 0) {
            continue;
        }
        if (layer.cells.empty()) {
            return Error{ErrorCode::size_mismatch, name, " is absent, and the stroke holds some"};
        }
        if (layer.kind != LayerKind::heights) {
            const std::ptrdiff_t stride = layer.stride / static_cast<std::ptrdiff_t>(cell_bytes(layer.kind));
            ELEVATION_TRY(require_shape(name, layer.cells.size(), stride, ground.tiles()));
        }
    }
    return {};
}

/// Calls `visit(tile)` for each cliff face that touches `tiles` from outside.
template <class Visit>
void for_each_face_around(Grid<const std::uint8_t> blocked, Rect tiles, Visit visit) {
    const Rect ring = tiles.grown(1);
    for (std::int32_t y = ring.y0; y < ring.y1; ++y) {
        const std::int32_t step = y == ring.y0 || y == ring.y1 - 1 ? 1 : ring.size().width - 1;
        for (std::int32_t x = ring.x0; x < ring.x1; x += step) {
            if ((blocked.value_or({x, y}, 0) & blocked_by::cliff_face) != 0) {
                visit(Tile{x, y});
            }
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace detail

ELEVATION_API Result<History> History::create(std::size_t budget, Allocator allocator) {
    History history;
    ELEVATION_TRY(history.journal_.reserve(budget, allocator));
    return history;
}

ELEVATION_API Status History::require_memory() const {
    if (!journal_.has_memory()) {
        return Error{ErrorCode::invalid_argument, "the history was moved from, or not made by History::create"};
    }
    return {};
}

ELEVATION_API Status History::require_fit(const EditableGround& ground, std::uint32_t kinds) const {
    ELEVATION_TRY(require_memory());
    ELEVATION_TRY(detail::require_grids(ground));
    if (bytes_used() == 0) {
        return detail::require_layers(ground, kinds);
    }
    if (ground.tiles() != tiles_) {
        return Error{ErrorCode::size_mismatch, "the ground has ", ground.tiles(), " tiles, and the history is for ",
                     tiles_};
    }
    if (ground.heights.placement() != placement_) {
        return Error{ErrorCode::size_mismatch, "heights has another placement than the history's strokes"};
    }
    return detail::require_layers(ground, kinds);
}

ELEVATION_API Status History::note(const EditableGround& ground, Rect area, std::uint32_t kinds) {
    using detail::LayerKind;
    const bool is_everything = kinds == detail::every_ground_kind;
    const detail::GroundViews whole = detail::layers_of(ground, kinds);
    for (const detail::LayerView& layer : whole) {
        kinds &= layer.cells.empty() ? ~bit_of(layer.kind) : UINT32_MAX;
    }
    ELEVATION_TRY(require_fit(ground, kinds));
    tiles_ = ground.tiles();
    placement_ = ground.heights.placement();
    const Rect tiles = area.clipped(Rect::of(tiles_));
    const std::int32_t rim = placement_ == Placement::corners ? 1 : 0;
    const detail::GroundViews layers = detail::layers_within(whole, tiles, rim);
    const bool has_faces = (kinds & bit_of(LayerKind::level)) != 0 && (kinds & bit_of(LayerKind::blocked)) != 0;
    if (!has_faces && !is_everything) {
        return journal_.note_before(layers);
    }
    // Only the faces of the ring are noted, so that a building put beside an open stroke does not become part of it.
    const Rect ringed = has_faces ? tiles : Rect{};
    const detail::LayerView& blocked = whole[index_of(LayerKind::blocked)];
    detail::GroundViews with_faces = layers;
    Rect reach = tiles;
    detail::for_each_face_around(ground.blocked, ringed, [&](Tile face) { reach = reach.joined(Rect::at(face)); });
    with_faces[index_of(LayerKind::blocked)] = blocked.within(reach);
    const std::uint64_t room = journal_.room_needed(with_faces);
    const std::uint64_t overdraft = journal_.overdraft();
    if (is_everything) {
        const detail::GroundViews budgeted = detail::layers_of(ground, detail::budgeted_kinds);
        journal_.set_overdraft(overdraft + room - journal_.room_needed(detail::layers_within(budgeted, tiles, rim)));
    }
    Status status = journal_.make_room(room);
    if (!status) {
        journal_.set_overdraft(overdraft);
    }
    detail::for_each_face_around(ground.blocked, ringed, [&](Tile face) {
        const detail::LayerView cell = blocked.within(Rect::at(face));
        status = status ? journal_.note_before({&cell, 1}) : status;
    });
    return status ? journal_.note_before(layers) : status;
}

ELEVATION_API Status History::remember(const EditableGround& ground, Rect area) {
    return note(ground, area, detail::every_ground_kind);
}

ELEVATION_API Status History::remember(const EditableGround& ground, Rect area, const MapLayers& layers) {
    using detail::LayerKind;
    const auto chosen = [](bool is_chosen, LayerKind kind) { return is_chosen ? bit_of(kind) : 0; };
    return note(ground, area,
                (layers.smooth ? detail::height_kinds : 0) | chosen(layers.holes, LayerKind::holes) |
                    chosen(layers.blocked, LayerKind::blocked) | chosen(layers.level, LayerKind::level) |
                    chosen(layers.ramp, LayerKind::ramp) | chosen(layers.sight_blockers, LayerKind::sight_blockers) |
                    chosen(layers.unbuildable, LayerKind::unbuildable));
}

ELEVATION_API Status History::remember_paint(const EditableGround& ground, Rect area) {
    return note(ground, area, bit_of(detail::LayerKind::paint));
}

ELEVATION_API Status History::end_stroke(const EditableGround& ground) {
    ELEVATION_TRY(require_fit(ground, journal_.open_kinds()));
    journal_.note_after(detail::layers_of(ground, journal_.open_kinds()));
    journal_.close_stroke(placement_ == Placement::corners ? 1 : 0);
    return {};
}

ELEVATION_API Result<Rect> History::replay(const EditableGround& ground, const detail::Journal::Stroke& stroke,
                                           double amount) const {
    ELEVATION_TRY(require_fit(ground, stroke.kinds));
    detail::Journal::replay(stroke, amount, detail::layers_of(ground, stroke.kinds));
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
