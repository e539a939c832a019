#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/edit/tier_edits.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

inline Status require_layer(const char* name, const Layer<std::uint8_t>& layer) {
    if (layer.empty()) {
        return Error{ErrorCode::size_mismatch, name, " is absent: first call Map::add_layers({.", name, " = true})"};
    }
    return {};
}

/// Replaces each byte of `area` with `edited(tile, byte)`. An absent layer has none.
template <class Edited>
Result<Rect> edit_bytes(const Map& map, Layer<std::uint8_t>& layer, Rect area, Edited edited) {
    ELEVATION_TRY(validate(map.tiers()));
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

/// Whether ramps would join a tile to an edge neighbour within `area`, where nothing else would.
inline bool ramp_would_climb(Grid<const std::uint8_t> levels, Rect area, Tile tile) {
    bool climbs = false;
    for (const Direction direction : {Direction::east, Direction::north, Direction::west, Direction::south}) {
        const Tile other = neighbour(tile, direction);
        if (area.contains(other) && levels.contains(other)) {
            climbs |= levels[tile] != levels[other] && crossable(levels[tile], levels[other], true, true);
        }
    }
    return climbs;
}

/// Whether a tile touches, even at a corner, a cliff too tall for any ramp.
inline bool touches_tall_cliff(Grid<const std::uint8_t> levels, Tile tile) {
    bool touches = false;
    for (const Direction direction : all_directions) {
        touches |= !crossable(levels[tile], levels.value_or(neighbour(tile, direction), levels[tile]), true, true);
    }
    return touches;
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Rect> set_level(Map& map, Rect area, std::int32_t level) {
    ELEVATION_TRY(detail::require_in_range("level", level, 0, 255));
    ELEVATION_TRY(detail::require_layer("level", map.level));
    return detail::edit_bytes(map, map.level, area, [&](Tile, std::uint8_t) { return level; });
}

ELEVATION_API Result<Rect> carve_ramp(Map& map, Rect area) {
    ELEVATION_TRY(detail::require_layer("ramp", map.ramp));
    bool found = false;
    const Result<Rect> flagged = detail::edit_bytes(map, map.ramp, area, [&](Tile tile, std::uint8_t ramp) {
        const bool climbs = detail::ramp_would_climb(map.level, area, tile);
        found |= climbs;
        return climbs && ramp == 0 ? 1 : ramp;
    });
    ELEVATION_TRY(flagged);
    if (!found) {
        return Error{ErrorCode::impossible, "no two neighbouring tiles in ", area, " are one level apart"};
    }
    // The face of an imported cliff is often thicker than the two tiles that become a ramp.
    const Result<Rect> opened = detail::edit_bytes(map, map.blocked, area, [&](Tile tile, std::uint8_t reasons) {
        const bool opens =
            detail::ramp_would_climb(map.level, area, tile) || !detail::touches_tall_cliff(map.level, tile);
        return opens ? reasons & ~blocked_by::cliff_face : reasons;
    });
    ELEVATION_TRY(opened);
    return flagged->joined(*opened);
}

ELEVATION_API Result<Rect> destroy_ramp(Map& map, Rect area) {
    return detail::edit_bytes(map, map.ramp, area, [](Tile, std::uint8_t) { return 0; });
}

ELEVATION_API Result<Rect> place_blocker(Map& map, Rect area, std::uint8_t reasons) {
    ELEVATION_TRY(detail::require_layer("blocked", map.blocked));
    return detail::edit_bytes(map, map.blocked, area, [&](Tile, std::uint8_t old) { return old | reasons; });
}

ELEVATION_API Result<Rect> remove_blocker(Map& map, Rect area, std::uint8_t reasons) {
    return detail::edit_bytes(map, map.blocked, area, [&](Tile, std::uint8_t old) { return old & ~reasons; });
}

} // namespace elevation
