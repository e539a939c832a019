#pragma once

#include <elevation/detail/formats/warcraft_layout.hpp>
#include <elevation/formats/warcraft.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace warcraft {

/// Calls `visit(tile, beside)` for both orders of every two tiles that share an edge.
template <class Visit>
void for_each_edge(Size size, Visit visit) {
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            for (const Tile beside : {Tile{x + 1, y}, Tile{x, y + 1}, Tile{x - 1, y}, Tile{x, y - 1}}) {
                if (size.contains(beside)) {
                    visit(Tile{x, y}, beside);
                }
            }
        }
    }
}

inline void set_tile(Map& map, Tile tile, TileShape shape, bool walkable, RampRule rule) {
    map.level[tile] = shape.lowest;
    if (!shape.is_cliff()) {
        map.blocked[tile] = walkable ? 0 : blocked_by::obstacle;
    } else if (rule == RampRule::pathing ? !walkable : rule == RampRule::slopes && !shape.is_slope()) {
        map.blocked[tile] = blocked_by::cliff_face;
    }
    if (rule == RampRule::pathing) {
        // A tile that units cross between corners two levels apart is the step in the middle.
        map.level[tile] = static_cast<std::uint8_t>(shape.lowest + (walkable && shape.rise == 2 ? 1 : 0));
    } else {
        map.ramp[tile] = (rule == RampRule::slopes ? shape.is_slope() : shape.flagged_corners > 0) ? 1 : 0;
    }
}

/// The crossing rule wants a ramp on both sides of a step, and the file marks only the side that holds the cliff.
inline void add_landings(Map& map, const Terrain& terrain, RampRule rule) {
    for_each_edge(map.size, [&](Tile tile, Tile beside) {
        const std::int32_t step = map.level[beside] - map.level[tile];
        if (magnitude(step) != 1) {
            return;
        }
        const TileShape shape = terrain.shape(tile);
        if (rule == RampRule::slopes ? shape.is_slope() && step == 1
                                     : shape.is_cliff() && map.blocked[tile] == 0 && map.blocked[beside] == 0) {
            map.ramp[tile] = 1;
            map.ramp[beside] = 1;
        }
    });
}

inline bool leads_to_another_level(const Tiers& tiers, Tile tile) {
    return std::any_of(std::begin(all_directions), std::end(all_directions), [&](Direction direction) {
        const Tile beside = neighbour(tile, direction);
        return connects(tiers, tile, beside) && tiers.level_at(beside) != tiers.level_at(tile);
    });
}

/// Closing a gap in the numbers would join ramps that face each other across it. A ramp that leads nowhere stops being
/// one, and where both are in use the gap stays, one number wide.
inline void renumber_densely(Map& map) {
    constexpr std::size_t levels = 16;
    std::array<bool, levels> used{};
    for (const std::uint8_t level : map.level.cells()) {
        used[level] = true;
    }
    const Tiers tiers = map.tiers();
    std::array<bool, levels> keeps_gap_above{};
    for_each_edge(map.size, [&](Tile low, Tile high) {
        const std::uint8_t from = map.level[low];
        const std::uint8_t to = map.level[high];
        if (to < from + 2 || map.ramp[low] == 0 || map.ramp[high] == 0 ||
            std::find(&used[from + 1U], &used[to], true) != &used[to]) {
            return;
        }
        if (!leads_to_another_level(tiers, low)) {
            map.ramp[low] = 0;
        } else if (!leads_to_another_level(tiers, high)) {
            map.ramp[high] = 0;
        } else {
            keeps_gap_above[from] = true;
        }
    });
    std::array<std::uint8_t, levels> numbers{};
    for (std::size_t level = 1; level < levels; ++level) {
        numbers[level] = static_cast<std::uint8_t>(numbers[level - 1] + (used[level - 1] ? 1 : 0) +
                                                   (keeps_gap_above[level - 1] ? 1 : 0));
    }
    for (std::uint8_t& level : map.level.cells()) {
        level = numbers[level];
    }
}

} // namespace warcraft
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Map> decode_w3e(std::span<const std::byte> w3e, std::span<const std::byte> wpm,
                                     const ReadOptions& options, Allocator allocator) {
    namespace warcraft = detail::warcraft;
    warcraft::Terrain terrain;
    warcraft::Pathing pathing;
    ELEVATION_TRY(assign(terrain, warcraft::Terrain::open(w3e, options.limits)));
    ELEVATION_TRY(assign(pathing, warcraft::Pathing::open(wpm, terrain.size())));
    RampRule rule = options.ramp_rule;
    if (rule == RampRule::automatic) {
        rule = wpm.empty() ? RampRule::slopes : RampRule::pathing;
    } else if (rule == RampRule::pathing && wpm.empty()) {
        return Error{ErrorCode::invalid_argument, "the option ramp_rule is pathing, and the map has no .wpm"};
    }

    Map map;
    map.size = terrain.size();
    for (Layer<std::uint8_t>* const layer : {&map.level, &map.ramp, &map.blocked}) {
        ELEVATION_TRY(assign(*layer, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    }
    ELEVATION_TRY(assign(map.smooth, CornerLayer<float>::create(map.size.corners(), 0, allocator)));
    for (std::int32_t y = 0; y <= map.size.height; ++y) {
        for (std::int32_t x = 0; x <= map.size.width; ++x) {
            map.smooth[{x, y}] = terrain.ground({x, y});
            if (const Tile tile{x, y}; map.size.contains(tile)) {
                warcraft::set_tile(map, tile, terrain.shape(tile), pathing.is_walkable(tile), rule);
            }
        }
    }
    if (rule != RampRule::corner_flags) {
        warcraft::add_landings(map, terrain, rule);
    }
    if (options.dense_levels) {
        warcraft::renumber_densely(map);
    }
    return map;
}

} // namespace elevation
