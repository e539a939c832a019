#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/edit/ramp_cut.hpp>
#include <elevation/detail/grid/cliff_faces.hpp>
#include <elevation/edit/tier_edits.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

inline Status require_layer(const char* name, const Layer<std::uint8_t>& layer) {
    if (layer.empty()) {
        return Error{ErrorCode::size_mismatch, name, " is absent: first make that layer with add_layers"};
    }
    return {};
}

/// Checks the map, and records the layers that are about to change. A map with none at all has nothing to record.
inline Status begin_tier_edit(Map& map, Rect area, const MapLayers& layers, History* history) {
    ELEVATION_TRY(validate(map.tiers()));
    const EditableGround ground = EditableGround::of(map);
    return history != nullptr && !ground.tiles().empty() ? history->remember(ground, area, layers) : Status{};
}

/// Replaces each byte of `area` with `edited(tile, byte)`. An absent layer has none.
template <class Edited>
Rect edit_bytes(Layer<std::uint8_t>& layer, Rect area, Edited edited) {
    area = area.clipped(Rect::of(layer.size()));
    Rect dirty{};
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            const std::uint8_t before = layer[{x, y}];
            const auto after = static_cast<std::uint8_t>(edited(Tile{x, y}, before));
            if (after == before) {
                continue;
            }
            layer[{x, y}] = after;
            dirty = dirty.joined(Rect::at({x, y}));
        }
    }
    return dirty;
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Rect> set_level(Map& map, Rect area, std::int32_t level, History* history) {
    ELEVATION_TRY(detail::require_in_range("level", level, 0, 255));
    ELEVATION_TRY(detail::require_layer("level", map.level));
    ELEVATION_TRY(detail::begin_tier_edit(map, area, {.level = true, .blocked = true}, history));
    const Rect opened = detail::cliff_faces::clear_for(map.level, area, static_cast<std::uint8_t>(level), map.blocked);
    return detail::edit_bytes(map.level, area, [&](Tile, std::uint8_t) { return level; }).joined(opened);
}

ELEVATION_API Result<Rect> carve_ramp(Map& map, Rect area, std::uint8_t stops, History* history) {
    ELEVATION_TRY(detail::require_layer("ramp", map.ramp));
    ELEVATION_TRY(validate(map.tiers()));
    const detail::RampCut cut{map.tiers().stopped_by(stops), area};
    const detail::RampCut::Survey survey = cut.survey();
    if (!survey.has_step) {
        return Error{ErrorCode::impossible, "no two neighbouring tiles in ", area, " are one level apart"};
    }
    if (!survey.has_route) {
        return Error{ErrorCode::impossible,
                     "a ramp in ",
                     area,
                     " would open no route: a taller cliff or a blocked tile cuts ",
                     survey.dead_end,
                     " off from open ground"};
    }
    ELEVATION_TRY(detail::begin_tier_edit(map, area, {.ramp = true, .blocked = true}, history));
    const Rect flagged = detail::edit_bytes(
        map.ramp, area, [&](Tile tile, std::uint8_t ramp) { return ramp == 0 && cut.climbs(tile) ? 1 : ramp; });
    return flagged.joined(
        detail::edit_bytes(map.blocked, area, [&](Tile tile, std::uint8_t) { return cut.reasons_after(tile); }));
}

ELEVATION_API Result<Rect> destroy_ramp(Map& map, Rect area, History* history) {
    ELEVATION_TRY(detail::begin_tier_edit(map, area, {.ramp = true}, history));
    return detail::edit_bytes(map.ramp, area, [](Tile, std::uint8_t) { return 0; });
}

ELEVATION_API Result<Rect> place_blocker(Map& map, Rect area, std::uint8_t reasons, History* history) {
    ELEVATION_TRY(detail::require_layer("blocked", map.blocked));
    ELEVATION_TRY(detail::begin_tier_edit(map, area, {.blocked = true}, history));
    return detail::edit_bytes(map.blocked, area, [&](Tile, std::uint8_t old) { return old | reasons; });
}

ELEVATION_API Result<Rect> remove_blocker(Map& map, Rect area, std::uint8_t reasons, History* history) {
    ELEVATION_TRY(detail::begin_tier_edit(map, area, {.blocked = true}, history));
    return detail::edit_bytes(map.blocked, area, [&](Tile, std::uint8_t old) { return old & ~reasons; });
}

ELEVATION_API Result<Rect> place_sight_blocker(Map& map, Rect area, History* history) {
    ELEVATION_TRY(detail::require_layer("sight_blockers", map.sight_blockers));
    ELEVATION_TRY(detail::begin_tier_edit(map, area, {.sight_blockers = true}, history));
    return detail::edit_bytes(map.sight_blockers, area, [](Tile, std::uint8_t old) { return old == 0 ? 1 : old; });
}

ELEVATION_API Result<Rect> remove_sight_blocker(Map& map, Rect area, History* history) {
    ELEVATION_TRY(detail::begin_tier_edit(map, area, {.sight_blockers = true}, history));
    return detail::edit_bytes(map.sight_blockers, area, [](Tile, std::uint8_t) { return 0; });
}

ELEVATION_API Result<Rect> fell(Map& map, Rect area, std::uint8_t reasons, History* history) {
    const Rect wood = area.clipped(Rect::of(map.sight_blockers.size()));
    ELEVATION_TRY(detail::begin_tier_edit(map, wood, {.blocked = true, .sight_blockers = true}, history));
    detail::edit_bytes(map.blocked, wood, [&](Tile tile, std::uint8_t old) {
        return map.sight_blockers[tile] != 0 ? old & ~reasons : old;
    });
    return detail::edit_bytes(map.sight_blockers, wood, [](Tile, std::uint8_t) { return 0; });
}

} // namespace elevation
