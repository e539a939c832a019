#pragma once

// The slow way to wall off a pass, written from the words of `wall_off`.

#include <elevation/tactics/areas.hpp>
#include <elevation/tiers/foundation.hpp>
#include <elevation/tiers/graph.hpp>

#include "support/outcomes.hpp"

#include <algorithm>

namespace elevation::test {

inline bool is_among(std::span<const Tile> tiles, Tile tile) {
    return std::find(tiles.begin(), tiles.end(), tile) != tiles.end();
}

/// The tiles that straight steps lead to from `seeds` through what `allows`, and how many steps each takes.
template <class Allows>
std::vector<Tile> walk_within(const Tiers& tiers, std::vector<Tile> seeds, Layer<std::int32_t>& depths, Allows allows) {
    for (const Tile seed : seeds) {
        depths[seed] = 0;
    }
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        for (const Direction way : {Direction::east, Direction::north, Direction::west, Direction::south}) {
            const Tile next = neighbour(seeds[i], way);
            if (can_step(tiers, seeds[i], next) && depths[next] < 0 && allows(next)) {
                depths[next] = depths[seeds[i]] + 1;
                seeds.push_back(next);
            }
        }
    }
    return seeds;
}

/// Finds walls by trying them: any wall must block some tile of any route that is still open.
class WallTrial {
public:
    WallTrial(const Tiers& tiers, const AreaGraph& graph, const Pass& pass, WallOffOptions options) {
        Layer<std::int32_t> depths = must(Layer<std::int32_t>::create(tiers.size, -1));
        for (const std::uint32_t area : pass.areas) {
            std::vector<Tile> seeds;
            for (const PassStep step : pass.steps) {
                if (const Tile tile = area == pass.areas[0] ? step.from : step.to; !is_among(seeds, tile)) {
                    seeds.push_back(tile);
                }
            }
            const Tile centre = graph.areas()[area].centre;
            for (const Tile tile :
                 walk_within(tiers, seeds, depths, [&](Tile t) { return graph.area_at(t) == area; })) {
                if (depths[tile] <= options.reach && (depths[tile] < depths[centre] || depths[tile] == 0)) {
                    tiles_.push_back(tile);
                    spots_.push_back({depths[tile], area == pass.areas[1], tile == centre,
                                      !options.firm_only || foundation_of(tiers, Rect::at(tile)) == Foundation::firm});
                }
            }
        }
        for (std::size_t i = 0; i < tiles_.size(); ++i) {
            for (const Step step : steps_from(tiers, tiles_[i])) {
                if (is_diagonal(step.direction)) {
                    continue;
                }
                const std::size_t other = index_of(step.to);
                const PassStep across =
                    spots_[i].is_beyond ? PassStep{step.to, tiles_[i]} : PassStep{tiles_[i], step.to};
                if (other < tiles_.size() && (spots_[other].is_beyond == spots_[i].is_beyond ||
                                              std::ranges::find(pass.steps, across) != pass.steps.end())) {
                    spots_[i].next.push_back(other);
                } else {
                    spots_[i].is_way_in = true;
                }
            }
        }
    }

    /// The least sum of depths of a wall of at most `tiles` more tiles.
    [[nodiscard]] std::optional<std::int32_t> best_with(std::size_t tiles) {
        const std::vector<std::size_t> route = open_route();
        std::optional<std::int32_t> best = route.empty() ? std::optional{0} : std::nullopt;
        std::vector<std::size_t> tried;
        for (const std::size_t spot : route) {
            if (tiles > 0 && spots_[spot].may_block) {
                spots_[spot].is_blocked = true;
                if (const std::optional<std::int32_t> rest = best_with(tiles - 1)) {
                    best = std::min(best.value_or(INT32_MAX), *rest + spots_[spot].depth);
                }
                spots_[spot].is_blocked = false;
                spots_[spot].may_block = false; // Every wall with this tile has now been seen.
                tried.push_back(spot);
            }
        }
        for (const std::size_t spot : tried) {
            spots_[spot].may_block = true;
        }
        return best;
    }

    /// Blocks tiles for good, and returns the sum of their depths.
    std::int32_t build(std::span<const Tile> wall) {
        std::int32_t sum = 0;
        for (const Tile tile : wall) {
            Spot& spot = spots_.at(index_of(tile));
            spot.is_blocked = spot.may_block;
            sum += spot.depth;
        }
        return sum;
    }

    [[nodiscard]] std::span<const Tile> tiles() const { return tiles_; }

private:
    struct Spot {
        std::int32_t depth;
        bool is_beyond;
        bool is_way_in;
        bool may_block;
        bool is_blocked = false;
        std::vector<std::size_t> next{};
    };

    [[nodiscard]] std::size_t index_of(Tile tile) const {
        return static_cast<std::size_t>(std::find(tiles_.begin(), tiles_.end(), tile) - tiles_.begin());
    }

    [[nodiscard]] std::vector<std::size_t> open_route() const {
        std::vector<std::size_t> before(spots_.size(), SIZE_MAX);
        std::vector<std::size_t> queue;
        for (std::size_t i = 0; i < spots_.size(); ++i) {
            if (spots_[i].is_way_in && !spots_[i].is_beyond && !spots_[i].is_blocked) {
                queue.push_back(before[i] = i);
            }
        }
        for (std::size_t i = 0; i < queue.size(); ++i) {
            if (spots_[queue[i]].is_way_in && spots_[queue[i]].is_beyond) {
                std::vector<std::size_t> route{queue[i]};
                while (before[route.back()] != route.back()) {
                    route.push_back(before[route.back()]);
                }
                return route;
            }
            for (const std::size_t next : spots_[queue[i]].next) {
                if (before[next] == SIZE_MAX && !spots_[next].is_blocked) {
                    before[next] = queue[i];
                    queue.push_back(next);
                }
            }
        }
        return {};
    }

    std::vector<Tile> tiles_;
    std::vector<Spot> spots_;
};

} // namespace elevation::test
