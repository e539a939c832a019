#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/tiers/graph.hpp>
#include <elevation/tiers/plateau_graph.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace map_parts {

// What `parts_` holds: a kind in the top two bits, and a number below them.
inline constexpr std::uint32_t unseen = 0;
inline constexpr std::uint32_t level_ramp = 1U << 30U; ///< Flagged, but it climbs nothing, so it will join a plateau.
inline constexpr std::uint32_t plateau = 2U << 30U;
inline constexpr std::uint32_t chokepoint = 3U << 30U;

inline std::optional<std::uint32_t> number_if(std::uint32_t kind, std::uint32_t part) {
    return part >> 30U == kind >> 30U ? std::optional<std::uint32_t>{part - kind} : std::nullopt;
}

inline Steps straight_steps(Grid<const std::uint8_t> exits, Tile tile) {
    return {tile, static_cast<std::uint8_t>(exits[tile] & 0x55U)};
}

/// Gives `part` to `seed` and to all that it reaches through tiles that `belongs` accepts, and lists them in `queue`.
template <class Belongs>
std::span<Tile> flood(Grid<const std::uint8_t> exits, Tile seed, Grid<std::uint32_t> parts, std::uint32_t part,
                      Tile* queue, Belongs belongs) {
    std::size_t count = 0;
    queue[count++] = seed;
    parts[seed] = part;
    for (std::size_t i = 0; i < count; ++i) {
        for (const Step step : straight_steps(exits, queue[i])) {
            if (belongs(step.to)) {
                parts[step.to] = part;
                queue[count++] = step.to;
            }
        }
    }
    return {queue, count};
}

/// The tiles of one ramp, and the steps by which they change level.
struct Climbs {
    const Tiers& tiers;
    Grid<const std::uint8_t> exits;
    std::span<const Tile> tiles;

    /// Whether a step leads `rise` levels up from a tile.
    [[nodiscard]] bool leads(Tile tile, std::int32_t rise) const {
        bool found = false;
        for (const Step step : straight_steps(exits, tile)) {
            found |= tiers.level_at(step.to) - tiers.level_at(tile) == rise;
        }
        return found;
    }

    /// Of the tiles on `level` that lead `rise` up, the first that is nearest to their mean.
    [[nodiscard]] Tile middle(std::uint8_t level, std::int32_t rise) const {
        const auto on_lip = [&](Tile tile) { return tiers.level_at(tile) == level && leads(tile, rise); };
        std::int64_t count = 0;
        std::int64_t sum_x = 0;
        std::int64_t sum_y = 0;
        for (const Tile tile : tiles) {
            const std::int64_t counted = on_lip(tile) ? 1 : 0;
            count += counted;
            sum_x += counted * tile.x;
            sum_y += counted * tile.y;
        }
        Tile best{};
        std::int64_t least = INT64_MAX;
        for (const Tile tile : tiles) {
            // The squared distance times `count`, less a constant.
            const std::int64_t cost = tile.x * (count * tile.x - 2 * sum_x) + tile.y * (count * tile.y - 2 * sum_y);
            if (cost < least && on_lip(tile)) {
                least = cost;
                best = tile;
            }
        }
        return best;
    }

    [[nodiscard]] Chokepoint measure(std::uint8_t lowest, std::uint8_t highest) const {
        std::array<std::int32_t, 256> upwards{};
        std::array<std::int32_t, 256> downwards{};
        for (const Tile tile : tiles) {
            upwards[tiers.level_at(tile)] += leads(tile, 1) ? 1 : 0;
            downwards[tiers.level_at(tile)] += leads(tile, -1) ? 1 : 0;
        }
        std::int32_t width = INT32_MAX;
        for (std::size_t level = lowest; level < highest; ++level) {
            width = smaller(width, smaller(upwards[level], downwards[level + 1]));
        }
        return {.tiles = tiles, .foot = middle(lowest, 1), .top = middle(highest, -1), .width = width};
    }
};

} // namespace map_parts
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<PlateauGraph> PlateauGraph::create(const Tiers& tiers, Workspace& workspace, Allocator allocator) {
    ELEVATION_TRY(validate(tiers));
    detail::Scratch scratch{workspace};
    Tile* const queue = scratch.take<Tile>(tiers.size.area());
    const Result<Grid<std::uint8_t>> exits = detail::exits_within(tiers, Rect::of(tiers.size), scratch, workspace);
    ELEVATION_TRY(exits);

    PlateauGraph graph;
    graph.plateaus_ = Buffer<Plateau>{allocator};
    graph.chokepoints_ = Buffer<Chokepoint>{allocator};
    graph.ramp_tiles_ = Buffer<Tile>{allocator};
    graph.adjacent_ = Buffer<std::uint32_t>{allocator};
    ELEVATION_TRY(assign(graph.parts_, Layer<std::uint32_t>::create(tiers.size, 0, allocator)));
    ELEVATION_TRY(graph.find_chokepoints(tiers, *exits, queue));
    ELEVATION_TRY(graph.find_plateaus(tiers, *exits, queue));
    ELEVATION_TRY(graph.join(*exits));
    return graph;
}

ELEVATION_API Status PlateauGraph::find_chokepoints(const Tiers& tiers, Grid<const std::uint8_t> exits, Tile* queue) {
    namespace map_parts = detail::map_parts;
    std::size_t flagged = 0;
    for (std::int32_t y = 0; y < tiers.ramp.height(); ++y) {
        const std::uint8_t* const row = tiers.ramp.row(y);
        flagged += static_cast<std::size_t>(tiers.size.width - std::count(row, row + tiers.size.width, 0));
    }
    ELEVATION_TRY(ramp_tiles_.reserve(flagged)); // It never grows again, so spans into it hold.

    const auto is_new_ramp = [&](Tile tile) { return tiers.ramp[tile] != 0 && parts_[tile] == map_parts::unseen; };
    for (std::int32_t y = 0; y < tiers.ramp.height(); ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            if (!is_new_ramp({x, y})) {
                continue;
            }
            const std::span<Tile> tiles =
                map_parts::flood(exits, {x, y}, parts_, map_parts::level_ramp, queue, is_new_ramp);
            std::uint8_t lowest = 255;
            std::uint8_t highest = 0;
            for (const Tile tile : tiles) {
                lowest = detail::smaller(lowest, tiers.level_at(tile));
                highest = detail::larger(highest, tiers.level_at(tile));
            }
            if (lowest == highest) {
                continue;
            }
            for (const Tile tile : tiles) {
                parts_[tile] = map_parts::chokepoint | static_cast<std::uint32_t>(chokepoints_.size());
            }
            std::sort(tiles.begin(), tiles.end(), [](Tile a, Tile b) { return a.y != b.y ? a.y < b.y : a.x < b.x; });
            const map_parts::Climbs climbs{tiers, exits, {ramp_tiles_.end(), tiles.size()}};
            ELEVATION_TRY(ramp_tiles_.append(tiles));
            ELEVATION_TRY(chokepoints_.push_back(climbs.measure(lowest, highest)));
        }
    }
    return {};
}

ELEVATION_API Status PlateauGraph::find_plateaus(const Tiers& tiers, Grid<const std::uint8_t> exits, Tile* queue) {
    const auto is_free = [&](Tile tile) { return parts_[tile] < detail::map_parts::plateau; };
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            if (!is_free({x, y}) || !tiers.is_open({x, y})) {
                continue;
            }
            const std::uint32_t part = detail::map_parts::plateau | static_cast<std::uint32_t>(plateaus_.size());
            Plateau plateau{.first = {x, y}, .level = tiers.level_at({x, y})};
            for (const Tile tile : detail::map_parts::flood(exits, {x, y}, parts_, part, queue, is_free)) {
                plateau.bounds = plateau.bounds.joined(Rect::at(tile));
                ++plateau.area;
            }
            ELEVATION_TRY(plateaus_.push_back(plateau));
        }
    }
    return {};
}

ELEVATION_API Status PlateauGraph::join(Grid<const std::uint8_t> exits) {
    Buffer<std::uint64_t> pairs{adjacent_.allocator()};
    for (std::uint64_t ramp = 0; ramp < chokepoints_.size(); ++ramp) {
        for (const Tile tile : chokepoints_[static_cast<std::size_t>(ramp)].tiles) {
            for (const Step step : detail::map_parts::straight_steps(exits, tile)) {
                if (const std::optional<std::uint32_t> plateau = plateau_at(step.to)) {
                    ELEVATION_TRY(pairs.push_back(ramp << 32U | *plateau));
                }
            }
        }
    }
    std::sort(pairs.begin(), pairs.end());
    pairs.truncate(static_cast<std::size_t>(std::unique(pairs.begin(), pairs.end()) - pairs.begin()));
    ELEVATION_TRY(adjacent_.resize(2 * pairs.size()));

    // Adds the low half of each pair to the list of its high half, and leaves the pairs the other way round.
    std::uint32_t* next = adjacent_.data();
    const auto deal = [&](auto list_of) {
        for (std::uint64_t& pair : pairs) {
            std::span<const std::uint32_t>& list = *list_of(static_cast<std::size_t>(pair >> 32U));
            list = {list.empty() ? next : list.data(), list.size() + 1};
            *next++ = static_cast<std::uint32_t>(pair);
            pair = std::rotl(pair, 32);
        }
    };
    deal([&](std::size_t ramp) { return &chokepoints_[ramp].plateaus; });
    std::sort(pairs.begin(), pairs.end());
    deal([&](std::size_t plateau) { return &plateaus_[plateau].chokepoints; });
    return {};
}

ELEVATION_API std::optional<std::uint32_t> PlateauGraph::plateau_at(Tile tile) const {
    return detail::map_parts::number_if(detail::map_parts::plateau, parts_.grid().value_or(tile, 0));
}

ELEVATION_API std::optional<std::uint32_t> PlateauGraph::chokepoint_at(Tile tile) const {
    return detail::map_parts::number_if(detail::map_parts::chokepoint, parts_.grid().value_or(tile, 0));
}

} // namespace elevation
