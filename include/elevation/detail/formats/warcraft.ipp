#pragma once

// The map that the files of a Warcraft III map describe.

#include <elevation/detail/formats/warcraft_objects.hpp>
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

/// Makes the layer for its first value that is not 0, so that a map pays only for what it has.
template <class T>
Status set_sparse(Layer<T>& layer, Size size, Tile tile, std::type_identity_t<T> value, Allocator allocator) {
    if (value != 0) {
        ELEVATION_TRY(layer.empty() ? assign(layer, Layer<T>::create(size, 0, allocator)) : Status{});
        layer[tile] = value;
    }
    return {};
}

/// The reasons that block a flat tile with water on it. The pathing outranks the depth: it is what the game obeys.
inline std::uint8_t reasons_in_water(const Pathing& pathing, Tile tile, std::uint16_t depth) {
    // In 1/256 tile. From here on, real maps' pathing forbids most tiles.
    constexpr std::uint16_t too_deep_to_wade = 104;
    const std::uint8_t if_deep = depth >= too_deep_to_wade ? blocked_by::water : 0;
    if (pathing.empty()) {
        return if_deep;
    }
    if (pathing.is_walkable(tile)) {
        return 0;
    }
    return pathing.is_navigable(tile) ? blocked_by::water : static_cast<std::uint8_t>(blocked_by::obstacle | if_deep);
}

/// Follows `set_tile`.
inline Status set_water_and_building(Map& map, Tile tile, const Terrain& terrain, const Pathing& pathing,
                                     Allocator allocator) {
    const std::optional<std::uint16_t> depth = terrain.water_depth(tile);
    if (depth && !terrain.shape(tile).is_cliff()) {
        map.blocked[tile] = reasons_in_water(pathing, tile, *depth);
    }
    const bool buildable = pathing.empty() ? depth.value_or(0) == 0 : pathing.is_buildable(tile);
    ELEVATION_TRY(set_sparse(map.unbuildable, map.size, tile, buildable ? 0 : 1, allocator));
    return set_sparse(map.water_depth_256ths, map.size, tile, depth.value_or(0), allocator);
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

inline Result<Map> build_ground(const Terrain& terrain, const Pathing& pathing, const ReadOptions& options,
                                Allocator allocator) {
    RampRule rule = options.ramp_rule;
    if (rule == RampRule::automatic) {
        rule = pathing.empty() ? RampRule::slopes : RampRule::pathing;
    } else if (rule == RampRule::pathing && pathing.empty()) {
        return Error{ErrorCode::invalid_argument, "the option ramp_rule is pathing, and the map has no .wpm"};
    }

    Map map;
    map.size = terrain.size();
    ELEVATION_TRY(map.add_layers({.level = true, .ramp = true, .smooth = true, .blocked = true}, allocator));
    for (std::int32_t y = 0; y <= map.size.height; ++y) {
        for (std::int32_t x = 0; x <= map.size.width; ++x) {
            map.smooth[{x, y}] = terrain.ground({x, y});
            if (const Tile tile{x, y}; map.size.contains(tile)) {
                set_tile(map, tile, terrain.shape(tile), pathing.is_walkable(tile), rule);
                ELEVATION_TRY(set_water_and_building(map, tile, terrain, pathing, allocator));
            }
        }
    }
    if (rule != RampRule::corner_flags) {
        add_landings(map, terrain, rule);
    }
    if (options.dense_levels) {
        renumber_densely(map);
    }
    return map;
}

/// Passes on only a lack of memory. Any other failure becomes a warning that ends in what the map lacks for it.
inline Status excuse(const Status& status, const char* loss, const ReadOptions& options) {
    if (status || status.error().code() == ErrorCode::out_of_memory) {
        return status;
    }
    const Error warning{status.error().code(), status.error().message(), ", so ", loss};
    return options.warnings != nullptr ? options.warnings->push_back(warning) : Status{};
}

inline Status add_starts(Map& map, const Terrain& terrain, std::span<const std::byte> w3i, Allocator allocator) {
    Buffer<Site> starts{allocator};
    ELEVATION_TRY(for_each_start(w3i, [&](Position start) -> Status {
        const std::optional<Tile> tile = terrain.tile_under(start);
        if (!tile) {
            return Error{ErrorCode::corrupt, "the .w3i puts player ", starts.size(), " off the map"};
        }
        return starts.push_back({*tile, static_cast<std::int32_t>(starts.size())});
    }));
    map.starts = std::move(starts);
    return {};
}

/// A tree is as wide as a tile, so giving each the tile under its trunk keeps trees that touch together. One on an
/// obstacle is left out, since felling it would take the obstacle too.
inline Status add_trees(Map& map, const Terrain& terrain, std::span<const std::byte> doo, const TreeKinds& kinds,
                        Allocator allocator) {
    Layer<std::uint8_t> trees;
    ELEVATION_TRY(for_each_solid_doodad(doo, [&](std::string_view kind, Position trunk) {
        const std::optional<Tile> tile = terrain.tile_under(trunk);
        const bool counts = tile && (map.blocked[*tile] & blocked_by::obstacle) == 0 && kinds.contains(kind);
        return counts ? set_sparse(trees, map.size, *tile, 1, allocator) : Status{};
    }));
    for (std::size_t i = 0; i < trees.cells().size(); ++i) {
        map.blocked.cells()[i] |= trees.cells()[i] != 0 ? blocked_by::obstacle : std::uint8_t{0};
    }
    map.sight_blockers = std::move(trees);
    return {};
}

/// A part that could not be fetched fails as one that cannot be parsed does.
template <class Parse>
Status parse_part(const Result<std::span<const std::byte>>& part, Parse parse) {
    ELEVATION_TRY(part);
    return parse(*part);
}

inline Result<Map> assemble(std::span<const std::byte> w3e, const WarcraftParts& parts, const ReadOptions& options,
                            Allocator allocator) {
    using Bytes = std::span<const std::byte>;
    Terrain terrain;
    ELEVATION_TRY(assign(terrain, Terrain::open(w3e, options.limits)));
    Pathing pathing;
    const Status pathed =
        parse_part(parts.wpm, [&](Bytes wpm) { return assign(pathing, Pathing::open(wpm, terrain.size())); });
    // A limit on memory must not change where units walk unless someone hears of it.
    const bool is_over_limit = !pathed && pathed.error().code() == ErrorCode::too_large && options.warnings == nullptr;
    const bool needs_pathing = parts.needs_wpm || is_over_limit || options.ramp_rule == RampRule::pathing;
    ELEVATION_TRY(needs_pathing ? pathed : excuse(pathed, "only cliffs and deep water are blocked", options));

    Map map;
    ELEVATION_TRY(assign(map, build_ground(terrain, pathing, options, allocator)));
    const auto read_starts = [&](Bytes w3i) {
        return w3i.empty() ? Status{} : add_starts(map, terrain, w3i, allocator);
    };
    ELEVATION_TRY(excuse(parse_part(parts.w3i, read_starts), "the map has no starts", options));
    if (options.trees) {
        TreeKinds kinds{allocator};
        const auto read_kinds = [&](Bytes w3b) { return w3b.empty() ? Status{} : kinds.add_custom(w3b); };
        const auto read_trees = [&](Bytes doo) { return add_trees(map, terrain, doo, kinds, allocator); };
        ELEVATION_TRY(excuse(parse_part(parts.w3b, read_kinds), "only the game's own kinds of tree count", options));
        ELEVATION_TRY(excuse(parse_part(parts.doo, read_trees), "the map has no trees", options));
    }
    return map;
}

} // namespace warcraft
} // namespace detail::inline ELEVATION_ISA

namespace detail {

ELEVATION_API Result<Map> decode_warcraft_parts(std::span<const std::byte> w3e, const WarcraftParts& parts,
                                                const ReadOptions& options, Allocator allocator) {
    const std::size_t earlier = options.warnings != nullptr ? options.warnings->size() : 0;
    Result<Map> map = warcraft::assemble(w3e, parts, options, allocator);
    if (!map && options.warnings != nullptr) {
        options.warnings->truncate(earlier);
    }
    return map;
}

} // namespace detail

ELEVATION_API Result<Map> decode_warcraft(const WarcraftFiles& files, const ReadOptions& options, Allocator allocator) {
    return detail::decode_warcraft_parts(files.w3e, {files.wpm, files.w3i, files.doo, files.w3b}, options, allocator);
}

ELEVATION_API Result<Map> decode_w3e(std::span<const std::byte> w3e, std::span<const std::byte> wpm,
                                     const ReadOptions& options, Allocator allocator) {
    constexpr std::span<const std::byte> none{};
    return detail::decode_warcraft_parts(w3e, {wpm, none, none, none, options.warnings == nullptr}, options, allocator);
}

} // namespace elevation
