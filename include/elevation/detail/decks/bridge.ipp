#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/move/decks.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// Where a bridge lies. Positions along it count from its first tile, which is the west or the south one.
struct BridgeLine {
    Tile origin;
    bool runs_east;
    std::int32_t span; ///< The tiles between the banks.
    std::int32_t apron;
    std::int32_t width;

    [[nodiscard]] std::int32_t length() const { return span + 2 * apron; }

    template <class At = Tile>
    [[nodiscard]] At on_deck(std::int32_t along, std::int32_t across) const {
        return runs_east ? At{along, across} : At{across, along};
    }

    template <class At = Tile>
    [[nodiscard]] At on_map(std::int32_t along, std::int32_t across) const {
        const At at = on_deck<At>(along, across);
        return {origin.x + at.x, origin.y + at.y};
    }
};

/// The level of the bank at `along`, which goes on for the apron and one tile more in the direction `outwards`.
inline Result<std::int32_t> level_of_bank(const Tiers& ground, const BridgeLine& line, std::int32_t along,
                                          std::int32_t outwards) {
    const Tile bank = line.on_map(along, 0);
    for (std::int32_t back = 0; back <= line.apron; ++back) {
        for (std::int32_t across = 0; across < line.width; ++across) {
            const Tile tile = line.on_map(along + back * outwards, across);
            if (!ground.size.contains(tile)) {
                return Error{ErrorCode::invalid_argument, "the bank at ", bank, " would reach ", tile,
                             ", off the map of ",         ground.size};
            }
            if (ground.level_at(tile) != ground.level_at(bank)) {
                return Error{ErrorCode::impossible, "the bank at ",    bank, " is on level ",
                             ground.level_at(bank), ", and its tile ", tile, " is on level ",
                             ground.level_at(tile)};
            }
        }
    }
    return ground.level_at(bank);
}

inline void lay_levels(const BridgeLine& line, std::int32_t first_level, std::int32_t last_level, Map& deck) {
    const std::int32_t steps = magnitude(last_level - first_level);
    const std::int32_t foot = (line.length() - steps - 1) / 2;
    for (std::int32_t along = 0; along < line.length(); ++along) {
        const std::int32_t climbed = clamped(along - foot, 0, steps);
        for (std::int32_t across = 0; across < line.width; ++across) {
            const Tile tile = line.on_deck(along, across);
            deck.level[tile] = static_cast<std::uint8_t>(first_level + (last_level > first_level ? climbed : -climbed));
            deck.ramp[tile] = steps != 0 && climbed == along - foot ? 1 : 0;
        }
    }
}

/// The aprons lie on the ground, and the span runs straight from one to the other.
inline void lay_heights(const BridgeLine& line, CornerGrid<const float> ground, CornerGrid<float> deck) {
    for (std::int32_t across = 0; across <= line.width; ++across) {
        const auto ground_at = [&](std::int32_t along) { return ground[line.on_map<Corner>(along, across)]; };
        const float first = ground_at(line.apron);
        const float last = ground_at(line.apron + line.span);
        for (std::int32_t along = 0; along <= line.length(); ++along) {
            const std::int32_t over = along - line.apron;
            float& height = deck[line.on_deck<Corner>(along, across)];
            if (over <= 0 || over >= line.span) {
                height = ground_at(along);
            } else if (is_missing(first) || is_missing(last)) {
                height = missing_height;
            } else {
                height = first + (last - first) * static_cast<float>(over) / static_cast<float>(line.span);
            }
        }
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Deck> make_bridge(const Surface& ground, Tile bank, Tile other_bank, const BridgeOptions& options,
                                       Allocator allocator) {
    ELEVATION_TRY(validate(ground));
    ELEVATION_TRY(detail::require_in_range("width", options.width, 1, max_side));
    ELEVATION_TRY(detail::require_in_range("apron", options.apron, 0, max_footprint));
    const auto fault = [&](ErrorCode code, const auto&... what) {
        return Error{code, "the banks at ", bank, " and ", other_bank, what...};
    };
    if (!ground.size().contains(bank) || !ground.size().contains(other_bank)) {
        return fault(ErrorCode::invalid_argument, " are not both on the map of ", ground.size());
    }
    const Rect ends = Rect::at(bank).joined(Rect::at(other_bank));
    const bool runs_east = bank.y == other_bank.y;
    const std::int32_t span = (runs_east ? ends.size().width : ends.size().height) - 2;
    if ((!runs_east && bank.x != other_bank.x) || span < 1) {
        return fault(ErrorCode::invalid_argument, " must lie in one row or one column, with a tile between them");
    }
    const Tile origin{ends.x0 + (runs_east ? 1 - options.apron : 0), ends.y0 + (runs_east ? 0 : 1 - options.apron)};
    const detail::BridgeLine line{origin, runs_east, span, options.apron, options.width};
    const Result<std::int32_t> first_level = detail::level_of_bank(ground.tiers, line, line.apron - 1, -1);
    const Result<std::int32_t> last_level = detail::level_of_bank(ground.tiers, line, line.apron + span, 1);
    ELEVATION_TRY(first_level);
    ELEVATION_TRY(last_level);
    if (const std::int32_t steps = detail::magnitude(*last_level - *first_level); steps >= span) {
        return fault(ErrorCode::impossible, " are ", steps, " levels apart, and need ", steps + 1,
                     " tiles between them for a ramp");
    }

    Deck deck;
    deck.origin = origin;
    deck.map.size = line.on_deck<Size>(line.length(), line.width);
    deck.map.tier_height = ground.tier_height;
    deck.map.smooth_scale = ground.smooth_scale;
    ELEVATION_TRY(deck.map.add_layers({.level = true, .ramp = true, .smooth = !ground.smooth.empty(), .blocked = true},
                                      allocator));
    detail::lay_levels(line, *first_level, *last_level, deck.map);
    if (!ground.smooth.empty()) {
        detail::lay_heights(line, ground.smooth, deck.map.smooth);
    }
    return deck;
}

} // namespace elevation
