#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/move/link_making.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

inline constexpr Direction straight_ways[4]{Direction::east, Direction::north, Direction::west, Direction::south};

/// Whether `holds(tile)` for every tile of `area`, row by row until it does not.
template <class Holds>
bool all_tiles_of(Rect area, const Holds& holds) {
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            if (!holds(Tile{x, y})) {
                return false;
            }
        }
    }
    return true;
}

inline std::uint32_t cost_of_rise(const Mover& mover, std::int32_t rise) {
    return mover.climb_cost * static_cast<std::uint32_t>(larger(rise, 0));
}

inline std::optional<Link> jump_from(const Mover& mover, Tile from, Direction way, const JumpOptions& options) {
    const Tiers& tiers = mover.ground.tiers;
    Tile to = neighbour(from, way);
    std::int32_t length = 1;
    for (; !mover.can_stand(to); to = neighbour(to, way)) {
        if (++length > mover.side + options.gap) {
            return std::nullopt;
        }
    }
    const std::int32_t rise = tiers.level_at(to) - tiers.level_at(from);
    if (rise == 0 || rise > options.up || -rise > options.down || (length == 1 && connects(tiers, from, to))) {
        return std::nullopt;
    }
    const Size footprint{mover.side, mover.side};
    const Rect start = Rect::at(from, footprint);
    const Rect end = Rect::at(to, footprint);
    const std::uint8_t top = larger(tiers.level_at(from), tiers.level_at(to));
    const auto is_clear = [&](Tile tile) {
        return start.contains(tile) || end.contains(tile) ||
               (tiers.level_at(tile) <= top && (tiers.blocked.value_or(tile, 0) & tiers.stops & ~options.over) == 0);
    };
    if (!all_tiles_of(start.joined(end), is_clear)) {
        return std::nullopt;
    }
    return Link{from, to, options.cost + straight_cost * static_cast<std::uint32_t>(length) + cost_of_rise(mover, rise),
                link_kind::jump};
}

inline std::optional<Link> landing_between(const Mover& mover, Place from, Place to) {
    if (!mover.contains(to)) {
        return std::nullopt;
    }
    const Floor& left = mover.floor_of(from.deck);
    const Floor& entered = mover.floor_of(to.deck);
    const Tile start = left.local(from.tile);
    const Tile end = entered.local(to.tile);
    const auto may_cross = [&](Tile offset) {
        const Tile a{start.x + offset.x, start.y + offset.y};
        const Tile b{end.x + offset.x, end.y + offset.y};
        return crossable(left.tiers.level_at(a), entered.tiers.level_at(b), left.tiers.is_ramp(a),
                         entered.tiers.is_ramp(b));
    };
    if (!all_tiles_of({0, 0, mover.side, mover.side}, may_cross) || !mover.can_stand(from) || !mover.can_stand(to)) {
        return std::nullopt;
    }
    const std::int32_t rise = entered.tiers.level_at(end) - left.tiers.level_at(start);
    return Link{from, to, straight_cost * entered.weights.value_or(end, 1) + cost_of_rise(mover, rise),
                link_kind::landing};
}

/// Replaces the links of `kind` that start in `area` with those that `find` hands to its argument.
template <class Find>
Result<Rect> remake_links(Mover mover, std::uint32_t kind, Rect area, Links& links, Workspace& workspace,
                          const Find& find) {
    mover.links = nullptr;
    ELEVATION_TRY(validate(mover, area));
    if (links.size() != mover.size()) {
        return Error{ErrorCode::size_mismatch, "links are for a map of ", links.size(), ", not ", mover.size()};
    }
    std::size_t count = 0;
    find([&](const std::optional<Link>& link) { count += link ? 1U : 0U; });
    Scratch scratch{workspace};
    Link* const made = scratch.take<Link>(count);
    ELEVATION_TRY(scratch.status());
    count = 0;
    find([&](const std::optional<Link>& link) {
        if (link) {
            made[count++] = *link;
        }
    });
    return links.replace(kind, area, {made, count}, workspace);
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Rect> bake_jumps(const Mover& mover, Links& links, Workspace& workspace,
                                      const JumpOptions& options) {
    return update_jumps(mover, everywhere, links, workspace, options);
}

ELEVATION_API Result<Rect> update_jumps(const Mover& mover, Rect dirty, Links& links, Workspace& workspace,
                                        const JumpOptions& options) {
    ELEVATION_TRY(detail::require_in_range("down", options.down, 0, 255));
    ELEVATION_TRY(detail::require_in_range("up", options.up, 0, 255));
    ELEVATION_TRY(detail::require_in_range("gap", options.gap, 0, 255));
    ELEVATION_TRY(detail::require_in_range("cost", options.cost, 0, 1 << 30));
    ELEVATION_TRY(detail::require_in_range("side", mover.side, 1, max_footprint));
    const Rect area = dirty.grown(2 * mover.side + options.gap).clipped(Rect::of(mover.size()));
    return detail::remake_links(mover, link_kind::jump, area, links, workspace, [&](const auto& keep) {
        for (std::int32_t y = area.y0; y < area.y1; ++y) {
            for (std::int32_t x = area.x0; x < area.x1; ++x) {
                const std::uint8_t exits = mover.ground.exits[{x, y}];
                if (exits == 0xFF || !mover.can_stand(Tile{x, y})) {
                    continue;
                }
                for (const Direction way : detail::straight_ways) {
                    keep((exits & exit_bit(way)) != 0 ? std::nullopt : detail::jump_from(mover, {x, y}, way, options));
                }
            }
        }
    });
}

ELEVATION_API Result<Rect> bake_landings(const Mover& mover, Links& links, Workspace& workspace) {
    return update_landings(mover, everywhere, links, workspace);
}

ELEVATION_API Result<Rect> update_landings(const Mover& mover, Rect dirty, Links& links, Workspace& workspace) {
    const Rect area = dirty.grown(mover.side).clipped(Rect::of(mover.size()));
    return detail::remake_links(mover, link_kind::landing, area, links, workspace, [&](const auto& keep) {
        const auto between = [&](std::int32_t left, std::int32_t entered) {
            const Rect both =
                area.clipped(mover.floor_of(left).area()).clipped(mover.floor_of(entered).area().grown(1));
            for (std::int32_t y = both.y0; y < both.y1; ++y) {
                for (std::int32_t x = both.x0; x < both.x1; ++x) {
                    for (const Direction way : detail::straight_ways) {
                        keep(detail::landing_between(mover, {{x, y}, left}, {neighbour({x, y}, way), entered}));
                    }
                }
            }
        };
        for (std::int32_t deck = 1; deck < mover.floor_count(); ++deck) {
            for (std::int32_t other = 0; other < deck; ++other) {
                between(deck, other);
                between(other, deck);
            }
        }
    });
}

ELEVATION_API std::size_t link_making_scratch_bytes(std::size_t count) {
    return detail::Scratch::bytes_for<Link>(count) + Links::scratch_bytes(count);
}

} // namespace elevation
