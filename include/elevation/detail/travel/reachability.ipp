#pragma once

// Nearly every step goes both ways, and `Regions` joins those quickly. What is left is a small directed graph, of
// regions and of the links and one-way steps between them.

#include <elevation/core/validate.hpp>
#include <elevation/detail/travel/strong_groups.hpp>
#include <elevation/move/reachability.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// A tile's straight steps that have a step back.
inline std::uint8_t two_way_steps(Grid<const std::uint8_t> exits, Tile tile) {
    const auto back = [&](Direction way) {
        return (exits.value_or(neighbour(tile, way), 0) & exit_bit(opposite(way))) != 0 ? exit_bit(way) : 0;
    };
    return static_cast<std::uint8_t>(exits[tile] & (back(Direction::east) | back(Direction::north) |
                                                    back(Direction::west) | back(Direction::south)));
}

/// The ways to neighbours that two-way steps show to be in a tile's region: a diagonal by east or west, and then north
/// or south.
inline std::uint8_t ways_within_region(Grid<const std::uint8_t> two_way, Tile tile) {
    const unsigned here = two_way[tile];
    const unsigned east = (here & exit_bit(Direction::east)) != 0 ? two_way[{tile.x + 1, tile.y}] : 0U;
    const unsigned west = (here & exit_bit(Direction::west)) != 0 ? two_way[{tile.x - 1, tile.y}] : 0U;
    constexpr unsigned north = exit_bit(Direction::north);
    constexpr unsigned south = exit_bit(Direction::south);
    return static_cast<std::uint8_t>(here | (east & north) >> 1U | (east & south) << 1U | (west & north) << 1U |
                                     (west & south) >> 1U);
}

/// Updates `regions`, and returns whether that parted any two tiles outside `dirty`. A route between two such tiles led
/// through `dirty`, so two tiles of the ring round it are parted too.
inline Result<bool> update_and_find_split(Regions& regions, Grid<const std::uint8_t> exits, Rect dirty,
                                          Workspace& workspace) {
    const auto for_each_of_ring = [dirty](const auto& visit) {
        for (std::int32_t x = dirty.x0; x < dirty.x1; ++x) {
            visit(Tile{x, dirty.y0 - 1});
            visit(Tile{x, dirty.y1});
        }
        for (std::int32_t y = dirty.y0; y < dirty.y1; ++y) {
            visit(Tile{dirty.x0 - 1, y});
            visit(Tile{dirty.x1, y});
        }
    };
    const auto length = 2 * static_cast<std::size_t>(dirty.size().width + dirty.size().height);
    Scratch scratch{workspace};
    Arc* const renumbered = scratch.take<Arc>(length);
    ELEVATION_TRY(scratch.status());
    Arc* next = renumbered;
    for_each_of_ring([&](Tile tile) { *next++ = {regions.region_at(tile), no_region}; });
    ELEVATION_TRY(regions.update(exits, dirty, workspace));
    next = renumbered;
    for_each_of_ring([&](Tile tile) { next++->to = regions.region_at(tile); });
    std::sort(renumbered, next, [](Arc a, Arc b) { return a.from < b.from; });
    return std::adjacent_find(renumbered, next, [](Arc a, Arc b) { return a.from == b.from && a.to != b.to; }) != next;
}

/// With room to spare when it must grow, so that most edits find enough.
template <class T>
Status refill(Buffer<T>& values, std::size_t count) {
    values.clear();
    ELEVATION_TRY(values.reserve(count > values.capacity() ? count + count / 2 + 16 : 0));
    return values.resize(count);
}

inline constexpr std::size_t max_reach_moves = INT32_MAX / 2;

inline Status require_reach_moves(std::size_t moves) {
    if (moves > max_reach_moves) {
        return Error{ErrorCode::too_large, moves, " links and one-way steps are over the limit of ", max_reach_moves};
    }
    return {};
}

/// A region has at least two places, and any other node is the end of a move.
inline std::size_t most_reach_nodes(std::size_t places, std::size_t moves) {
    return smaller(places, places / 2 + 2 * smaller(moves, places));
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Reachability> Reachability::create(const Mover& mover, Workspace& workspace, Allocator allocator) {
    ELEVATION_TRY(validate(mover));
    Reachability made;
    made.floors_ = Buffer<AtlasFloor>{allocator};
    made.lone_steps_ = Buffer<LoneStep>{allocator};
    made.kept_links_ = Buffer<KeptLink>{allocator};
    made.is_found_ = Buffer<bool>{allocator};
    for (Buffer<std::uint32_t>* const numbers :
         {&made.lone_places_, &made.group_of_node_, &made.first_edge_, &made.edges_, &made.found_}) {
        *numbers = Buffer<std::uint32_t>{allocator};
    }

    Size atlas{mover.size().width, 0};
    Tile corner{};
    for (std::int32_t deck = 0; deck < mover.floor_count(); ++deck) {
        const Floor& on = mover.floor_of(deck);
        if (corner.x + on.tiers.size.width > atlas.width) {
            corner = {0, atlas.height};
        }
        ELEVATION_TRY(made.floors_.push_back({on.area(), corner}));
        corner.x += on.tiers.size.width;
        atlas.height = detail::larger(atlas.height, corner.y + on.tiers.size.height);
    }
    if (atlas.height > max_side) {
        return Error{ErrorCode::too_large, "the map and its decks, laid out in rows, are ", atlas.height,
                     " tiles high, over the limit of ", max_side};
    }
    ELEVATION_TRY(assign(made.two_way_, Layer<std::uint8_t>::create(atlas, 0, allocator)));
    for (std::int32_t deck = 0; deck < mover.floor_count(); ++deck) {
        ELEVATION_TRY(made.read_steps(mover, deck, everywhere));
    }
    ELEVATION_TRY(assign(made.regions_, Regions::create(made.two_way_.grid(), workspace, allocator)));
    ELEVATION_TRY(made.read_links(mover, everywhere));
    ELEVATION_TRY(made.find_groups(workspace));
    return made;
}

ELEVATION_API Status Reachability::update(const Mover& mover, Rect dirty, Workspace& workspace) {
    ELEVATION_TRY(detail::require_made("Reachability", size()));
    ELEVATION_TRY(validate(mover, dirty));
    bool same_floors = floors_.size() == mover.decks.size() + 1;
    for (std::int32_t deck = 0; same_floors && deck < mover.floor_count(); ++deck) {
        same_floors = floors_[static_cast<std::size_t>(deck)].area == mover.floor_of(deck).area();
    }
    if (!same_floors) {
        return Error{ErrorCode::size_mismatch, "the mover's floors are not those that this Reachability was made with"};
    }

    // Steps go both ways or not by the exits a tile away, and are lone or not by the two-way steps a tile from them.
    const Rect area = dirty.grown(2);
    const auto is_stale = [area](const LoneStep& step) { return area.contains(step.from.tile); };
    lone_steps_.truncate(static_cast<std::size_t>(std::remove_if(lone_steps_.begin(), lone_steps_.end(), is_stale) -
                                                  lone_steps_.begin()));
    const auto follow = [&]() -> Status {
        bool any_split = false;
        for (std::int32_t deck = 0; deck < mover.floor_count(); ++deck) {
            const Rect part = area.clipped(mover.floor_of(deck).area());
            if (const std::optional<Tile> corner = in_atlas({{part.x0, part.y0}, deck}); corner && !part.empty()) {
                ELEVATION_TRY(read_steps(mover, deck, part));
                const Result<bool> split =
                    detail::update_and_find_split(regions_, two_way_.grid(), Rect::at(*corner, part.size()), workspace);
                ELEVATION_TRY(split);
                any_split = any_split || *split;
            }
        }
        ELEVATION_TRY(read_links(mover, any_split ? everywhere : area));
        return find_groups(workspace);
    };
    const Status followed = follow();
    if (!followed) {
        floors_.clear();
    }
    return followed;
}

ELEVATION_API Status Reachability::reserve(std::size_t moves) {
    ELEVATION_TRY(detail::require_made("Reachability", size()));
    ELEVATION_TRY(detail::require_reach_moves(moves));
    const std::size_t nodes = detail::most_reach_nodes(two_way_.size().area(), moves);
    ELEVATION_TRY(lone_steps_.reserve(moves));
    ELEVATION_TRY(kept_links_.reserve(moves));
    ELEVATION_TRY(edges_.reserve(moves));
    ELEVATION_TRY(lone_places_.reserve(detail::smaller(nodes, 2 * moves)));
    for (Buffer<std::uint32_t>* const numbers : {&group_of_node_, &first_edge_, &found_}) {
        ELEVATION_TRY(numbers->reserve(nodes + 1));
    }
    return is_found_.reserve(nodes);
}

ELEVATION_API std::size_t Reachability::scratch_bytes(const Mover& mover, std::size_t moves) {
    using detail::Scratch;
    if (!validate(mover, Rect{}) || !detail::require_reach_moves(moves)) {
        return 0;
    }
    const Size map = mover.size();
    const Size atlas{map.width, static_cast<std::int32_t>(detail::smaller<std::int64_t>(
                                    std::int64_t{map.height} * mover.floor_count(), max_side))};
    const std::size_t to_label = Scratch::bytes_for<detail::Arc>(2 * static_cast<std::size_t>(map.width + map.height)) +
                                 Regions::scratch_bytes(atlas);
    const std::size_t to_group =
        Scratch::bytes_for<std::uint32_t>(2 * moves) + Scratch::bytes_for<detail::Arc>(moves) +
        detail::strong_groups_scratch_bytes(detail::most_reach_nodes(mover.place_count(), moves), moves);
    return detail::larger(to_label, to_group);
}

ELEVATION_API Status Reachability::read_steps(const Mover& mover, std::int32_t deck, Rect dirty) {
    const Floor& on = mover.floor_of(deck);
    const Rect on_map = dirty.clipped(on.area());
    const Rect area = Rect::at(on.local({on_map.x0, on_map.y0}), on_map.size());
    const Grid<const std::uint8_t> exits = on.exits;
    const Grid<std::uint8_t> two_way =
        two_way_.grid().window(Rect::at(floors_[static_cast<std::size_t>(deck)].corner, on.tiers.size));
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            two_way[{x, y}] = detail::two_way_steps(exits, {x, y});
        }
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            const auto lone = static_cast<std::uint8_t>(exits[{x, y}] & ~detail::ways_within_region(two_way, {x, y}));
            for (const Step step : Steps{{x, y}, lone}) {
                if (exits.contains(step.to)) {
                    ELEVATION_TRY(lone_steps_.push_back({{{on.origin.x + x, on.origin.y + y}, deck}, step.direction}));
                }
            }
        }
    }
    return {};
}

/// Chooses the kept links again for the blocks that `dirty` touches.
ELEVATION_API Status Reachability::read_links(const Mover& mover, Rect dirty) {
    constexpr std::int32_t block = 64;
    const Rect on_map = dirty.clipped(Rect::of(size()));
    const Rect area{on_map.x0 / block * block, on_map.y0 / block * block, (on_map.x1 + block - 1) / block * block,
                    (on_map.y1 + block - 1) / block * block};
    const auto is_stale = [area](const KeptLink& link) {
        return area.contains(link.from.tile) || area.contains(link.to.tile);
    };
    kept_links_.truncate(static_cast<std::size_t>(std::remove_if(kept_links_.begin(), kept_links_.end(), is_stale) -
                                                  kept_links_.begin()));
    if (mover.links == nullptr) {
        kept_links_.clear();
        return {};
    }

    // A small hash table that forgets: to keep a link too many does no harm.
    struct Ends {
        std::uint64_t from;
        std::uint64_t to;
    };
    constexpr unsigned hash_bits = 9;
    Ends seen[1U << hash_bits]{};
    const auto region_and_block = [&](Place place) -> std::uint64_t {
        const std::uint64_t region = regions_.region_at(in_atlas(place).value_or(Tile{-1, -1}));
        const auto number = static_cast<std::uint32_t>(place.tile.y / block << 16 | place.tile.x / block);
        return region == no_region ? 0 : region << 32U | number;
    };
    const auto consider = [&](const Link& link) -> Status {
        const Ends ends{region_and_block(link.from), region_and_block(link.to)};
        if (ends.from != 0 && ends.to != 0) {
            constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
            Ends& last = seen[(ends.from * golden + ends.to) * golden >> (64 - hash_bits)];
            if (last.from == ends.from && last.to == ends.to) {
                return {};
            }
            last = ends;
        } else if (!mover.can_stand(link.from) || !mover.can_stand(link.to)) {
            return {};
        }
        return kept_links_.push_back({link.from, link.to});
    };
    const auto in_rows = [area](std::span<const Link> links, Place Link::*end) {
        const auto first_of_row = [&](std::int32_t y) {
            return std::partition_point(links.data(), links.data() + links.size(),
                                        [&](const Link& link) { return (link.*end).tile.y < y; });
        };
        return std::span<const Link>{first_of_row(area.y0), first_of_row(area.y1)};
    };
    for (const Link& link : in_rows(mover.links->all(), &Link::from)) {
        if (area.contains(link.from.tile)) {
            ELEVATION_TRY(consider(link));
        }
    }
    for (const Link& link : in_rows(mover.links->all_by_end(), &Link::to)) {
        if (area.contains(link.to.tile) && !area.contains(link.from.tile)) {
            ELEVATION_TRY(consider(link));
        }
    }
    return {};
}

ELEVATION_API Status Reachability::find_groups(Workspace& workspace) {
    const auto for_each_move = [&](const auto& visit) {
        for (const LoneStep& step : lone_steps_) {
            visit(step.from, Place{neighbour(step.from.tile, step.direction), step.from.deck});
        }
        for (const KeptLink& link : kept_links_) {
            visit(link.from, link.to);
        }
    };
    const std::size_t moves = lone_steps_.size() + kept_links_.size();
    ELEVATION_TRY(detail::require_reach_moves(moves));
    detail::Scratch scratch{workspace};
    std::uint32_t* const lone = scratch.take<std::uint32_t>(2 * moves);
    detail::Arc* const arcs = scratch.take<detail::Arc>(moves);
    ELEVATION_TRY(scratch.status());

    std::size_t count = 0;
    for_each_move([&](Place from, Place to) {
        for (const Place end : {from, to}) {
            if (const Tile tile = in_atlas(end).value_or(Tile{}); two_way_[tile] == 0) {
                lone[count++] = static_cast<std::uint32_t>(tile.y * two_way_.size().width + tile.x);
            }
        }
    });
    std::sort(lone, lone + count);
    ELEVATION_TRY(detail::refill(lone_places_, static_cast<std::size_t>(std::unique(lone, lone + count) - lone)));
    std::copy_n(lone, lone_places_.size(), lone_places_.data());

    count = 0;
    for_each_move([&](Place from, Place to) {
        arcs[count] = {node_of(from), node_of(to)};
        count += arcs[count].from != arcs[count].to ? 1 : 0;
    });
    ELEVATION_TRY(detail::refill(group_of_node_, regions_.count() + lone_places_.size()));
    const Result<std::uint32_t> groups =
        detail::number_strong_groups({arcs, count}, {group_of_node_.data(), group_of_node_.size()}, workspace);
    ELEVATION_TRY(groups);

    // A cliff makes many jumps between the same two groups, and they lie together.
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const detail::Arc arc{group_of_node_[arcs[i].from], group_of_node_[arcs[i].to]};
        if (arc.from != arc.to && (kept == 0 || arc.from != arcs[kept - 1].from || arc.to != arcs[kept - 1].to)) {
            arcs[kept++] = arc;
        }
    }
    ELEVATION_TRY(detail::refill(first_edge_, std::size_t{*groups} + 1));
    ELEVATION_TRY(detail::refill(edges_, kept));
    detail::list_by_start({arcs, kept}, *groups, first_edge_.data(), edges_.data());
    ELEVATION_TRY(detail::refill(found_, *groups));
    return detail::refill(is_found_, *groups);
}

ELEVATION_API std::optional<Tile> Reachability::in_atlas(Place place) const {
    if (static_cast<std::size_t>(place.deck) >= floors_.size()) {
        return std::nullopt;
    }
    const AtlasFloor& on = floors_[static_cast<std::size_t>(place.deck)];
    if (!on.area.contains(place.tile)) {
        return std::nullopt;
    }
    return Tile{on.corner.x + place.tile.x - on.area.x0, on.corner.y + place.tile.y - on.area.y0};
}

/// `no_place` for one that has no move in or out.
ELEVATION_API std::uint32_t Reachability::node_of(Place place) const {
    const std::optional<Tile> tile = in_atlas(place);
    if (!tile) {
        return no_place;
    }
    if (const std::uint32_t region = regions_.region_at(*tile); region != no_region) {
        return region - 1;
    }
    const auto number = static_cast<std::uint32_t>(tile->y * two_way_.size().width + tile->x);
    const std::uint32_t* const lone = std::lower_bound(lone_places_.begin(), lone_places_.end(), number);
    return lone != lone_places_.end() && *lone == number
               ? regions_.count() + static_cast<std::uint32_t>(lone - lone_places_.begin())
               : no_place;
}

ELEVATION_API bool Reachability::can_go_and_return(Place from, Place to) const {
    const std::uint32_t start = node_of(from);
    const std::uint32_t end = node_of(to);
    if (start == no_place || end == no_place) {
        return from == to && in_atlas(from);
    }
    return group_of_node_[start] == group_of_node_[end];
}

ELEVATION_API bool Reachability::can_reach(Place from, Place to) {
    const std::uint32_t start = node_of(from);
    const std::uint32_t end = node_of(to);
    if (start == no_place || end == no_place) {
        return from == to && in_atlas(from);
    }
    const std::uint32_t goal = group_of_node_[end];
    std::size_t count = 0;
    const auto find = [&](std::uint32_t group) {
        if (group >= goal && !is_found_[group]) {
            is_found_[group] = true;
            found_[count++] = group;
        }
    };
    find(group_of_node_[start]);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::uint32_t edge = first_edge_[found_[i]]; edge < first_edge_[found_[i] + 1] && !is_found_[goal];
             ++edge) {
            find(edges_[edge]);
        }
    }
    const bool reached = is_found_[goal];
    for (std::size_t i = 0; i < count; ++i) {
        is_found_[found_[i]] = false;
    }
    return reached;
}

} // namespace elevation
