#pragma once

// Views of the bytes of war3map.w3e and war3map.wpm, and the map that they describe.

#include <elevation/core/grid.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/detail/formats/byte_reader.hpp>
#include <elevation/formats/warcraft.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace warcraft {

/// What a tile's four corners say.
struct TileShape {
    std::uint8_t lowest = 0;
    std::uint8_t rise = 0; ///< From the lowest corner to the highest.
    std::int32_t flagged_corners = 0;
    bool saddle = false;

    [[nodiscard]] bool is_cliff() const { return rise != 0; }
    [[nodiscard]] bool is_slope() const { return flagged_corners == 4 && rise == 1 && !saddle; }
};

class Terrain {
public:
    static Result<Terrain> open(std::span<const std::byte> bytes, const Limits& limits) {
        ByteReader in{bytes};
        if (as_text(in.bytes(4)) != "W3E!") {
            return Error{ErrorCode::corrupt, "it does not start with W3E!, as a Warcraft III terrain does"};
        }
        const auto version = in.binary<std::uint32_t>();
        if (!in.overran() && version != 11 && version != 12) {
            return Error{ErrorCode::unsupported, "it is .w3e version ", version, ", and only 11 and 12 can be read"};
        }
        in.bytes(5);                                             // The tileset, and whether it is custom.
        in.bytes(std::uint64_t{in.binary<std::uint32_t>()} * 4); // Ground textures.
        in.bytes(std::uint64_t{in.binary<std::uint32_t>()} * 4); // Cliff textures.
        const std::int64_t columns = in.binary<std::uint32_t>();
        const std::int64_t rows = in.binary<std::uint32_t>();
        in.bytes(8); // The offset of the map in the game's world.
        if (in.overran()) {
            return Error{ErrorCode::corrupt, "the terrain is truncated in its header, after ", bytes.size(), " bytes"};
        }
        if (columns < 2 || rows < 2) {
            return Error{ErrorCode::corrupt, "a terrain of ", columns, " x ", rows, " corners has no tiles"};
        }
        ELEVATION_TRY(admit(limits, columns - 1, rows - 1, 3 + sizeof(float)));
        Terrain terrain;
        terrain.corners_ = in.rest().data();
        terrain.size_ = {static_cast<std::int32_t>(columns - 1), static_cast<std::int32_t>(rows - 1)};
        terrain.corner_bytes_ = version == 11 ? 7 : 8;
        terrain.ramp_flag_ = std::byte{version == 11 ? std::uint8_t{0x10} : std::uint8_t{0x40}};
        const std::uint64_t needed = static_cast<std::uint64_t>(columns * rows) * terrain.corner_bytes_;
        if (in.rest().size() != needed) {
            return Error{ErrorCode::corrupt,
                         "the terrain is ",
                         in.rest().size() < needed ? "truncated" : "damaged",
                         ": ",
                         terrain.size_.corners(),
                         " corners take ",
                         needed,
                         " bytes, and it has ",
                         in.rest().size()};
        }
        return terrain;
    }

    [[nodiscard]] Size size() const { return size_; }

    /// In tiles.
    [[nodiscard]] float ground(Corner corner) const {
        return static_cast<float>(read_number<std::uint16_t>(record(corner)) - 8192) / 512;
    }

    [[nodiscard]] TileShape shape(Tile tile) const {
        std::array<std::uint8_t, 4> levels{};
        TileShape shape;
        for (std::int32_t i = 0; i < 4; ++i) {
            const std::byte* const corner = record({tile.x + i % 2, tile.y + i / 2});
            levels[static_cast<std::size_t>(i)] =
                static_cast<std::uint8_t>(corner[corner_bytes_ - 1] & std::byte{0x0F});
            shape.flagged_corners += (corner[4] & ramp_flag_) == ramp_flag_ ? 1 : 0;
        }
        shape.lowest = *std::min_element(levels.begin(), levels.end());
        shape.rise = static_cast<std::uint8_t>(*std::max_element(levels.begin(), levels.end()) - shape.lowest);
        shape.saddle = shape.is_cliff() && levels[0] == levels[3] && levels[1] == levels[2];
        return shape;
    }

private:
    [[nodiscard]] const std::byte* record(Corner corner) const {
        return corners_ + static_cast<std::size_t>(corner.y * (size_.width + 1) + corner.x) * corner_bytes_;
    }

    const std::byte* corners_ = nullptr;
    Size size_{};
    std::size_t corner_bytes_ = 0;
    std::byte ramp_flag_{};
};

/// The baked pathing, four cells to a tile's side. An absent one forbids nothing.
class Pathing {
public:
    static Result<Pathing> open(std::span<const std::byte> bytes, Size tiles) {
        Pathing pathing;
        if (bytes.empty()) {
            return pathing;
        }
        ByteReader in{bytes};
        const bool signed_right = as_text(in.bytes(4)) == "MP3W";
        const auto version = in.binary<std::uint32_t>();
        const std::int64_t columns = in.binary<std::uint32_t>();
        const std::int64_t rows = in.binary<std::uint32_t>();
        if (!signed_right || in.overran()) {
            return Error{ErrorCode::corrupt, "the .wpm does not start with a whole MP3W header"};
        }
        if (version != 0) {
            return Error{ErrorCode::unsupported, "the .wpm is version ", version, ", and only 0 can be read"};
        }
        if (columns != tiles.width * 4 || rows != tiles.height * 4) {
            return Error{ErrorCode::size_mismatch,
                         "the .wpm is ",
                         columns,
                         " x ",
                         rows,
                         " cells, and a terrain of ",
                         tiles,
                         " tiles needs ",
                         Size{tiles.width * 4, tiles.height * 4}};
        }
        if (in.rest().size() < static_cast<std::uint64_t>(columns * rows)) {
            return Error{ErrorCode::corrupt, "the .wpm is truncated: it has ",
                         in.rest().size(),   " of its ",
                         columns * rows,     " cells"};
        }
        pathing.cells_ = {in.rest().data(), {tiles.width * 4, tiles.height * 4}};
        return pathing;
    }

    /// Whether at least half of the tile's cells are.
    [[nodiscard]] bool is_walkable(Tile tile) const {
        constexpr std::byte no_walking{0x02};
        std::int32_t open_cells = 0;
        for (std::int32_t i = 0; i < 16; ++i) {
            const std::byte cell = cells_.value_or({tile.x * 4 + i % 4, tile.y * 4 + i / 4}, std::byte{});
            open_cells += (cell & no_walking) == std::byte{} ? 1 : 0;
        }
        return open_cells >= 8;
    }

private:
    Grid<const std::byte> cells_{};
};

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
