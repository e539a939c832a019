#pragma once

// Adds the ramps that a big unit needs to reach every site. Neighbours are at most a level apart, so any cliff can
// become a ramp, and the only question is which. Each position of the unit has a toll, which is 0 where it fits and
// grows with the cliff under it. One search from all the sites finds the cheapest way between each two whose lands
// meet, and the cheapest of those that join anything are opened (Mehlhorn's Steiner tree, 1988).

#include <elevation/detail/grid/disjoint_sets.hpp>
#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/detail/mapgen/layout.hpp>
#include <elevation/detail/path/radix_queue.hpp>
#include <elevation/generate/generate.hpp>
#include <elevation/generate/ramps.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation::detail::inline ELEVATION_ISA::mapgen {

/// A position is the south-west tile of the unit, whose side is at least 2. It can step between any two positions that
/// share an edge and where it fits.
class BigUnitRoutes {
public:
    BigUnitRoutes(Map& map, const Layout& layout, const GenerateOptions& options)
        : map_(map), layout_(layout),
          tiers_(map.tiers()), ramps_{.symmetry = options.symmetry, .width = options.ramp_width},
          side_(options.unit_side), positions_{map.size.width - side_ + 1, map.size.height - side_ + 1} {}

    Status open(Workspace& workspace) {
        const std::size_t sites = map_.starts.size() + map_.expansions.size();
        Scratch scratch{workspace};
        cliff_sums_ = scratch.take_grid<std::uint32_t>(map_.size);
        nodes_ = scratch.take_grid<Node>(positions_);
        owners_ = scratch.take_grid<std::uint16_t>(positions_);
        ways_home_ = scratch.take_grid<Direction>(positions_);
        joined_.parent = scratch.take<std::int32_t>(sites);
        ELEVATION_TRY(scratch.status());
        joined_.reset(static_cast<std::int32_t>(sites));

        for (std::size_t site = 0; site < sites; ++site) {
            open_cliffs(tiers_, Rect::at(tile_of(site)).grown(side_ - 1), map_.ramp, ramps_);
        }
        sum_cliffs();
        search(sites);
        Buffer<Meeting> meetings{workspace.allocator()};
        ELEVATION_TRY(list_meetings(meetings));
        for (const Meeting& meeting : meetings) {
            join(position_of(meeting.first), position_of(meeting.second));
        }
        return {};
    }

private:
    static constexpr std::uint16_t no_owner = UINT16_MAX;

    /// High ground should keep its one way up, so its cliffs cost this many of any other.
    static constexpr std::uint32_t high_ground_price = 8;

    /// The key is the sum of the tolls from the nearest site. A toll is under 2¹⁵, and a straight route has under 2¹⁶.
    struct Node {
        std::uint32_t key;
        std::uint32_t next;
        std::uint32_t previous;
    };

    /// Two neighbouring positions that are nearest to different sites.
    struct Meeting {
        std::uint32_t cost;
        std::uint32_t first;
        std::uint32_t second;
    };

    [[nodiscard]] Tile tile_of(std::size_t site) const {
        return site < map_.starts.size() ? map_.starts[site].tile : map_.expansions[site - map_.starts.size()].tile;
    }

    [[nodiscard]] Tile position_over(Tile tile) const {
        return {smaller(tile.x, positions_.width - 1), smaller(tile.y, positions_.height - 1)};
    }

    [[nodiscard]] std::uint32_t number_of(Tile position) const {
        return static_cast<std::uint32_t>(position.y * positions_.width + position.x);
    }

    [[nodiscard]] Tile position_of(std::uint32_t number) const {
        const auto index = static_cast<std::int32_t>(number);
        return {index % positions_.width, index / positions_.width};
    }

    /// Calls `visit(a, b)` for each two tiles of `area` that share an edge.
    template <class Visit>
    static void for_each_edge(Rect area, Visit visit) {
        survey::for_samples(area, [&](Tile tile) {
            for (const Tile beside : {Tile{tile.x + 1, tile.y}, Tile{tile.x, tile.y + 1}}) {
                if (area.contains(beside)) {
                    visit(tile, beside);
                }
            }
        });
    }

    /// Marks the terraces of high ground with their price, and all else with 1.
    void price_tiles() {
        cliff_sums_.fill(1);
        for (const Landmark& landmark : layout_.landmarks) {
            if (landmark.kind() != Landmark::Kind::high_ground) {
                continue;
            }
            survey::for_samples(Rect::at(landmark.centre).grown(landmark.reach()), [&](Tile tile) {
                for (const Motion motion : layout_.motions()) {
                    if (map_.level[tile] > landmark.base) {
                        cliff_sums_[motion(tile, map_.size)] = high_ground_price;
                    }
                }
            });
        }
    }

    [[nodiscard]] std::uint32_t price_of_block(Tile south_west) const {
        const std::uint8_t* const south = &map_.level[south_west];
        const std::uint8_t* const north = south + map_.size.width;
        std::uint32_t price = 0;
        if (south[0] != south[1] || south[0] != north[0] || south[0] != north[1]) {
            for_each_edge(Rect::at(south_west, {2, 2}), [&](Tile a, Tile b) {
                price += connects(tiers_, a, b) ? 0 : larger(cliff_sums_[a], cliff_sums_[b]);
            });
        }
        return price;
    }

    /// Makes a summed-area table of the price of the cliffs in each 2 × 2 block, by its north-east tile. It may wrap.
    void sum_cliffs() {
        price_tiles();
        // Backwards, so that a block's other tiles still hold their prices.
        for (std::int32_t y = map_.size.height - 1; y >= 0; --y) {
            for (std::int32_t x = map_.size.width - 1; x >= 0; --x) {
                cliff_sums_[{x, y}] = x > 0 && y > 0 ? price_of_block({x - 1, y - 1}) : 0;
            }
        }
        survey::for_samples({1, 1, map_.size.width, map_.size.height}, [this](Tile at) {
            cliff_sums_[at] +=
                cliff_sums_[{at.x - 1, at.y}] + cliff_sums_[{at.x, at.y - 1}] - cliff_sums_[{at.x - 1, at.y - 1}];
        });
    }

    [[nodiscard]] std::uint32_t toll(Tile at) const {
        const Tile last{at.x + side_ - 1, at.y + side_ - 1};
        return cliff_sums_[last] - cliff_sums_[{at.x, last.y}] - cliff_sums_[{last.x, at.y}] + cliff_sums_[at];
    }

    /// Dijkstra's. A toll is the same from every side, so the first way that is found to a position is the cheapest.
    void search(std::size_t sites) {
        RadixLists lists{};
        RadixQueue<Node> queue{lists, nodes_.row(0)};
        owners_.fill(no_owner);
        for (std::size_t site = 0; site < sites; ++site) {
            if (const Tile at = position_over(tile_of(site)); owners_[at] == no_owner) {
                owners_[at] = static_cast<std::uint16_t>(site);
                queue.push(number_of(at), 0);
            }
        }
        for (std::uint32_t number = queue.pop(); number != RadixLists::end; number = queue.pop()) {
            const Tile at = position_of(number);
            for (const Direction way : {Direction::east, Direction::north, Direction::west, Direction::south}) {
                if (const Tile next = neighbour(at, way); positions_.contains(next) && owners_[next] == no_owner) {
                    owners_[next] = owners_[at];
                    ways_home_[next] = opposite(way);
                    queue.push(number_of(next), nodes_[at].key + toll(next));
                }
            }
        }
    }

    /// Joins the sites that meet at no cost, and lists the other meetings, the cheapest first.
    Status list_meetings(Buffer<Meeting>& meetings) {
        Status status;
        for (const bool is_free : {true, false}) {
            for_each_edge(Rect::of(positions_), [&](Tile a, Tile b) {
                const std::uint32_t cost = nodes_[a].key + nodes_[b].key;
                if (owners_[a] == owners_[b] || (cost == 0) != is_free) {
                    return;
                }
                if (is_free) {
                    joined_.join(owners_[a], owners_[b]);
                } else if (status && joined_.root(owners_[a]) != joined_.root(owners_[b])) {
                    status = meetings.push_back({cost, number_of(a), number_of(b)});
                }
            });
        }
        std::sort(meetings.begin(), meetings.end(), [](const Meeting& a, const Meeting& b) {
            return a.cost != b.cost ? a.cost < b.cost : (a.first != b.first ? a.first < b.first : a.second < b.second);
        });
        return status;
    }

    /// Opens the way from a meeting to both its sites, unless they are joined already. That joins their images too.
    void join(Tile first, Tile second) {
        if (joined_.root(owners_[first]) == joined_.root(owners_[second])) {
            return;
        }
        for (Tile at : {first, second}) {
            for (; nodes_[at].key != 0; at = neighbour(at, ways_home_[at])) {
                open_cliffs(tiers_, Rect::at(at, {side_, side_}), map_.ramp, ramps_);
            }
        }
        for (const Motion motion : layout_.motions()) {
            const auto image = [&](Tile at) { return owners_[position_over(motion(tile_of(owners_[at]), map_.size))]; };
            joined_.join(image(first), image(second));
        }
    }

    Map& map_;
    const Layout& layout_;
    Tiers tiers_;
    RampOptions ramps_;
    std::int32_t side_;
    Size positions_;
    Grid<std::uint32_t> cliff_sums_;
    Grid<Node> nodes_;
    Grid<std::uint16_t> owners_; ///< The nearest site: starts first, and then expansions.
    Grid<Direction> ways_home_;  ///< The step towards it.
    DisjointSets<std::int32_t> joined_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::mapgen
