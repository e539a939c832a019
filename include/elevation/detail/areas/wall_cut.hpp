#pragma once

// The shortest wall across a pass is a minimum vertex cut of the ground about it, found as a maximum flow by shortest
// augmenting paths (Edmonds and Karp). Each tile is a way in and a way out, joined by an edge with the tile's price as
// its capacity. A diagonal step needs the straight steps around it, so only straight steps need be cut.

#include <elevation/detail/areas/big_unit.hpp>
#include <elevation/tactics/areas.hpp>

namespace elevation::detail::inline ELEVATION_ISA::area_finding {

inline constexpr std::uint32_t no_site = UINT32_MAX;

/// A tile on which the wall may stand.
struct WallSite {
    Tile tile;
    std::int32_t depth; ///< In straight steps from the pass.
    std::uint8_t side;  ///< Which of the pass's two areas it is in.
};

/// The ground about a pass.
struct WallGround {
    const Tiers& tiers;
    const AreaGraph& graph;
    const Pass& pass;
    Rect window;                 ///< Holds every site and its neighbours. It may reach off the map.
    Grid<std::uint32_t> indices; ///< Of the sites, over `window`.
    WallSite* sites;
    std::uint32_t count = 0;

    [[nodiscard]] std::uint32_t& site_at(Tile tile) const { return indices[{tile.x - window.x0, tile.y - window.y0}]; }
    [[nodiscard]] Tile centre_on(std::uint8_t side) const { return graph.areas()[pass.areas[side]].centre; }

    /// For a straight step.
    [[nodiscard]] bool allows(Tile from, Tile to) const {
        return fits(tiers, footprint_at(from, graph.unit_side()).joined(footprint_at(to, graph.unit_side())));
    }

    /// Adds the sites of one side, nearest first.
    void gather(std::uint8_t side, std::int32_t reach) {
        const std::uint32_t first = count;
        const auto add = [&](Tile tile, std::int32_t depth) {
            if (site_at(tile) == no_site && graph.area_at(tile) == pass.areas[side]) {
                site_at(tile) = count;
                sites[count++] = {tile, depth, side};
                reach = tile == centre_on(side) ? larger(depth - 1, 0) : reach;
            }
        };
        for (const PassStep step : pass.steps) {
            if (allows(step.from, step.to)) {
                add(side == 0 ? step.from : step.to, 0);
            }
        }
        for (std::uint32_t i = first; i < count && sites[i].depth < reach; ++i) {
            for (const Direction direction : straight_directions) {
                if (const Tile next = neighbour(sites[i].tile, direction); allows(sites[i].tile, next)) {
                    add(next, sites[i].depth + 1);
                }
            }
        }
        while (count > first && sites[count - 1].depth > reach) {
            site_at(sites[--count].tile) = no_site;
        }
    }
};

class WallFlow {
public:
    /// It keeps every sum of prices under 2⁵⁵.
    static constexpr std::uint32_t most_sites = 1U << 24U;

    WallFlow(const WallGround& ground, Scratch& scratch)
        : ground_(ground), nodes_(scratch.take<Node>(ground.count)),
          came_by_(scratch.take<std::uint8_t>(2 * std::size_t{ground.count})),
          queue_(scratch.take<std::uint32_t>(2 * std::size_t{ground.count})) {}

    /// False if some way through has no tile that may be blocked.
    [[nodiscard]] bool run(const WallOffOptions& options) {
        connect(options);
        for (bool flowed = true; flowed;) {
            flowed = false;
            search();
            for (std::uint32_t site = 0; site < ground_.count; ++site) {
                if (nodes_[site].leads_away && ground_.sites[site].side == 1 && came_by_[way_out(site)] != unreached) {
                    const std::int64_t amount = augment(way_out(site));
                    if (amount > priceless / 2) {
                        return false;
                    }
                    flowed = true;
                }
            }
        }
        return true;
    }

    /// After `run`.
    [[nodiscard]] bool is_cut(std::uint32_t site) const {
        return came_by_[way_in(site)] != unreached && came_by_[way_out(site)] == unreached;
    }

private:
    static constexpr std::int64_t priceless = INT64_MAX / 2;

    // What `came_by_` holds besides 0 to 3, which index the `next` that leads back.
    static constexpr std::uint8_t own_tile = 4;
    static constexpr std::uint8_t outside = 5;
    static constexpr std::uint8_t unreached = 6;

    struct Node {
        std::array<std::uint32_t, 4> next; ///< The site in each straight direction.
        std::array<std::int64_t, 4> sent;  ///< From this way out to that way in, which has no limit.
        std::int64_t spare;
        std::int64_t carried;
        bool leads_away; ///< A unit can enter or leave the ground here.
    };

    static std::uint32_t way_in(std::uint32_t site) { return 2 * site; }
    static std::uint32_t way_out(std::uint32_t site) { return 2 * site + 1; }
    static std::uint8_t back(std::size_t direction) { return static_cast<std::uint8_t>(direction ^ 2U); }

    void connect(const WallOffOptions& options) {
        // One tile more costs more than any wall can save by standing nearer.
        const std::int64_t price = std::int64_t{ground_.count} * options.reach + 1;
        for (std::uint32_t i = 0; i < ground_.count; ++i) {
            const WallSite site = ground_.sites[i];
            bool may_block = false;
            survey::for_samples(footprint_at(site.tile, ground_.graph.unit_side()), [&](Tile tile) {
                may_block = may_block || may_build_on(ground_.tiers, tile, options);
            });
            nodes_[i] = {
                {no_site, no_site, no_site, no_site}, {}, may_block ? price + site.depth : priceless, 0, false};
        }
        for (const PassStep step : ground_.pass.steps) {
            for (std::size_t way = 0; way < 4; ++way) {
                if (neighbour(step.from, straight_directions[way]) == step.to && ground_.allows(step.from, step.to)) {
                    nodes_[ground_.site_at(step.from)].next[way] = ground_.site_at(step.to);
                    nodes_[ground_.site_at(step.to)].next[back(way)] = ground_.site_at(step.from);
                }
            }
        }
        for (std::uint32_t i = 0; i < ground_.count; ++i) {
            const WallSite site = ground_.sites[i];
            nodes_[i].leads_away = site.tile == ground_.centre_on(site.side);
            for (std::size_t way = 0; way < 4; ++way) {
                const Tile next = neighbour(site.tile, straight_directions[way]);
                if (nodes_[i].next[way] != no_site || !ground_.allows(site.tile, next)) {
                    continue;
                }
                if (const std::uint32_t other = ground_.site_at(next);
                    other != no_site && ground_.sites[other].side == site.side) {
                    nodes_[i].next[way] = other;
                } else {
                    nodes_[i].leads_away = true;
                }
            }
        }
    }

    /// Finds all that more flow could reach from the first area.
    void search() {
        std::fill_n(came_by_, 2 * std::size_t{ground_.count}, unreached);
        std::size_t waiting = 0;
        const auto reach = [&](std::uint32_t end, std::uint8_t by) {
            if (came_by_[end] == unreached) {
                came_by_[end] = by;
                queue_[waiting++] = end;
            }
        };
        for (std::uint32_t site = 0; site < ground_.count; ++site) {
            if (nodes_[site].leads_away && ground_.sites[site].side == 0) {
                reach(way_in(site), outside);
            }
        }
        for (std::size_t i = 0; i < waiting; ++i) {
            const Node& node = nodes_[queue_[i] / 2];
            const bool is_out = queue_[i] % 2 == 1;
            if ((is_out ? node.carried : node.spare) > 0) {
                reach(queue_[i] ^ 1U, own_tile);
            }
            for (std::size_t way = 0; way < 4; ++way) {
                const std::uint32_t next = node.next[way];
                if (next != no_site && (is_out || nodes_[next].sent[back(way)] > 0)) {
                    reach(is_out ? way_in(next) : way_out(next), back(way));
                }
            }
        }
    }

    /// Calls `visit(what the edge has left, what its reverse has left)` back along the search's path to `end`. Null has
    /// no limit.
    template <class Visit>
    void along_path(std::uint32_t end, const Visit& visit) {
        for (std::uint8_t by = came_by_[end]; by != outside; by = came_by_[end]) {
            Node& node = nodes_[end / 2];
            const bool is_out = end % 2 == 1;
            if (by == own_tile) {
                visit(is_out ? &node.spare : &node.carried, is_out ? &node.carried : &node.spare);
                end ^= 1U;
            } else if (is_out) {
                visit(&node.sent[by], nullptr);
                end = way_in(node.next[by]);
            } else {
                visit(nullptr, &nodes_[node.next[by]].sent[back(by)]);
                end = way_out(node.next[by]);
            }
        }
    }

    /// One search serves several paths, so an earlier one may have left this one nothing.
    std::int64_t augment(std::uint32_t end) {
        std::int64_t amount = priceless;
        along_path(end, [&](const std::int64_t* left, const std::int64_t*) {
            amount = left != nullptr ? smaller(amount, *left) : amount;
        });
        along_path(end, [&](std::int64_t* left, std::int64_t* reverse) {
            if (left != nullptr) {
                *left -= amount;
            }
            if (reverse != nullptr) {
                *reverse += amount;
            }
        });
        return amount;
    }

    const WallGround& ground_;
    Node* nodes_;
    std::uint8_t* came_by_;
    std::uint32_t* queue_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::area_finding
