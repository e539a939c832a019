#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/move/mover.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

[[nodiscard]] inline Status require_floor(const Floor& on, Size map, Rect area) {
    ELEVATION_TRY(validate(on.tiers));
    ELEVATION_TRY(require_grid("exits", on.exits, on.tiers.size));
    ELEVATION_TRY(allow_grid("weights", on.weights, on.tiers.size));
    if (on.area().empty() || on.area().clipped(Rect::of(map)) != on.area()) {
        return Error{ErrorCode::invalid_argument,
                     on.tiers.size,
                     " tiles at origin ",
                     on.origin,
                     " do not lie within the map of ",
                     map};
    }
    const Rect part = on.weights.empty() ? Rect{} : area.clipped(on.area());
    for (std::int32_t y = part.y0; y < part.y1; ++y) {
        const std::uint8_t* const row = &on.weights[on.local({part.x0, y})];
        if (const void* const zero = std::memchr(row, 0, static_cast<std::size_t>(part.x1 - part.x0))) {
            const Tile tile{part.x0 + static_cast<std::int32_t>(static_cast<const std::uint8_t*>(zero) - row), y};
            return Error{ErrorCode::invalid_argument, "the weight at ", tile,
                         " is 0, and must be 1 to 255; to close a tile, block it"};
        }
    }
    return {};
}

[[nodiscard]] inline Status require_link_ends(const Mover& mover, Rect area) {
    if (mover.links->size() != mover.size()) {
        return Error{ErrorCode::size_mismatch, "links are for a map of ", mover.links->size(), ", not ", mover.size()};
    }
    const std::span<const Link> links = mover.links->all();
    const auto is_south = [&](const Link& link) { return link.from.tile.y < area.y0; };
    for (auto link = std::partition_point(links.begin(), links.end(), is_south);
         link != links.end() && link->from.tile.y < area.y1; ++link) {
        for (const Place end : {link->from, link->to}) {
            if (end.deck != 0 && area.contains(link->from.tile) && !mover.contains(end)) {
                return Error{ErrorCode::invalid_argument, "there is no tile ", end.tile, " on deck ", end.deck}.within(
                    "the link from ", link->from.tile, " to ", link->to.tile);
            }
        }
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status validate(const Mover& mover, Rect area) {
    ELEVATION_TRY(detail::require_in_range("climb_cost", mover.climb_cost, 0, max_climb_cost));
    ELEVATION_TRY(detail::require_in_range("side", mover.side, 1, max_footprint));
    ELEVATION_TRY(detail::require_floor(mover.ground, mover.size(), area));
    if (mover.decks.size() > std::size_t{max_decks}) {
        return Error{ErrorCode::too_large, mover.decks.size(), " decks are over the limit of ", max_decks};
    }
    std::uint64_t places = mover.size().area();
    for (std::int32_t deck = 1; deck < mover.floor_count(); ++deck) {
        if (const Status sound = detail::require_floor(mover.floor_of(deck), mover.size(), area); !sound) {
            return sound.error().within("deck ", deck);
        }
        places += mover.floor_of(deck).tiers.size.area();
    }
    if (places > INT32_MAX) {
        return Error{ErrorCode::too_large, "the map and its decks have ", places, " places, over the limit of ",
                     INT32_MAX};
    }
    return mover.links != nullptr ? detail::require_link_ends(mover, area) : Status{};
}

} // namespace elevation
