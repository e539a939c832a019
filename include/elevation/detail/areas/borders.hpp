#pragma once

// Follows the borders between areas from corner to corner. Each stretch between two walls or junctions is a pass.

#include <elevation/detail/areas/room.hpp>
#include <elevation/tactics/areas.hpp>

namespace elevation::detail::inline ELEVATION_ISA::area_finding {

inline std::int64_t squared_distance(Tile a, Tile b) {
    return std::int64_t{a.x - b.x} * (a.x - b.x) + std::int64_t{a.y - b.y} * (a.y - b.y);
}

inline void set_ends(Pass& pass, std::array<Tile, 2> ends) {
    pass.ends = {Corner{ends[0].x, ends[0].y}, Corner{ends[1].x, ends[1].y}};
    pass.width_256ths = whole_root(squared_distance(ends[0], ends[1]) * 256 * 256);
}

class Borders {
public:
    /// `followed` is overwritten.
    Borders(Grid<const std::uint8_t> exits, Grid<const std::uint32_t> numbers, Grid<std::uint8_t> followed)
        : exits_(exits), numbers_(numbers), followed_(followed) {}

    [[nodiscard]] Status trace(Buffer<Pass>& passes, Buffer<PassStep>& steps) {
        followed_.fill(0);
        Buffer<TileSide> crossings{steps.allocator()};
        ELEVATION_TRY(list_crossings(crossings));
        ELEVATION_TRY(steps.reserve(crossings.size())); // It never grows again, so spans into it hold.
        for (const TileSide side : crossings) {
            if (!has_exit(followed_, side.tile, side.across)) {
                ELEVATION_TRY(add_pass(side, passes, steps));
            }
        }
        return {};
    }

private:
    /// Every step into an area with a higher number, in the order of the earlier of its tiles.
    [[nodiscard]] Status list_crossings(Buffer<TileSide>& crossings) const {
        for (std::int32_t y = 0; y < exits_.height(); ++y) {
            for (std::int32_t x = 0; x < exits_.width(); ++x) {
                for (const Direction across : {Direction::east, Direction::north}) {
                    const Tile next = neighbour({x, y}, across);
                    if ((exits_[{x, y}] & exit_bit(across)) != 0 && numbers_[next] != numbers_[{x, y}]) {
                        ELEVATION_TRY(crossings.push_back(numbers_[{x, y}] < numbers_[next]
                                                              ? TileSide{{x, y}, across}
                                                              : TileSide{next, opposite(across)}));
                    }
                }
            }
        }
        return {};
    }

    /// The side that continues a border to the left (one quarter turn) or to the right (three).
    [[nodiscard]] std::optional<TileSide> next_side(TileSide side, unsigned quarters) const {
        const Direction along = turned(side.across, quarters);
        const Tile ours = neighbour(side.tile, along);
        const Tile theirs = neighbour(side.beyond(), along);
        // The four steps round the corner are legal just if no wall touches it.
        if (!has_exit(exits_, side.tile, along) || !has_exit(exits_, side.beyond(), along) ||
            !has_exit(exits_, ours, side.across)) {
            return std::nullopt;
        }
        const std::uint32_t first = numbers_[side.tile];
        const std::uint32_t second = numbers_[side.beyond()];
        if (numbers_[ours] == first && numbers_[theirs] == second) {
            return TileSide{ours, side.across};
        }
        if (numbers_[ours] == second && numbers_[theirs] == second) {
            return TileSide{side.tile, along};
        }
        if (numbers_[ours] == first && numbers_[theirs] == first) {
            return TileSide{theirs, opposite(along)};
        }
        return std::nullopt;
    }

    /// A corner, and those that one or two sides of a wall lead to from it. Some are listed twice.
    [[nodiscard]] std::array<Tile, 25> corners_along_wall(Tile corner) const {
        std::array<Tile, 25> found{corner};
        for (std::size_t known = 1; known < found.size(); known *= 5) {
            for (std::size_t i = 0; i < 4 * known; ++i) {
                const Direction along = straight_directions[i % 4];
                const Tile from = found[i / 4];
                const TileSide side = TileSide::leaving(from, along);
                found[known + i] = is_outline(exits_, side) ? neighbour(from, along) : from;
            }
        }
        return found;
    }

    /// A border may meet a wall a tile or two from the tip that makes the gap, so the gap is measured between tips.
    [[nodiscard]] std::array<Tile, 2> narrowest_about(Tile left, Tile right) const {
        std::array<Tile, 2> ends{left, right};
        const std::array<Tile, 25> rights = corners_along_wall(right);
        for (const Tile one : corners_along_wall(left)) {
            for (const Tile other : rights) {
                if (one != other && squared_distance(one, other) < squared_distance(ends[0], ends[1])) {
                    ends = {one, other};
                }
            }
        }
        return ends;
    }

    [[nodiscard]] Status add_pass(TileSide met, Buffer<Pass>& passes, Buffer<PassStep>& steps) {
        TileSide leftmost = met;
        for (std::optional<TileSide> side = next_side(met, 1);
             side && (side->tile != met.tile || side->across != met.across); side = next_side(*side, 1)) {
            leftmost = *side;
        }
        const std::size_t first = steps.size();
        const Tile left = leftmost.left_corner();
        Tile right = left;
        Tile farthest = left;
        for (std::optional<TileSide> side = leftmost; side && !has_exit(followed_, side->tile, side->across);
             side = next_side(*side, 3)) {
            followed_[side->tile] |= exit_bit(side->across);
            ELEVATION_TRY(steps.push_back({side->tile, side->beyond()}));
            right = side->right_corner();
            farthest = squared_distance(left, right) > squared_distance(left, farthest) ? right : farthest;
        }
        const std::span<const PassStep> own{steps.data() + first, steps.end()};
        Pass pass{.areas = {numbers_[met.tile] - 1, numbers_[met.beyond()] - 1},
                  .middle = own[own.size() / 2].from,
                  .steps = own};
        // A border that closes on itself is measured across.
        set_ends(pass, narrowest_about(left, right == left ? farthest : right));
        return passes.push_back(pass);
    }

    Grid<const std::uint8_t> exits_;
    Grid<const std::uint32_t> numbers_;
    Grid<std::uint8_t> followed_; ///< The `exit_bit` of each step that is in a pass.
};

/// Gives each area its passes, as spans into `ways_out`.
inline Status list_ways_out(std::span<const Pass> passes, std::span<Area> areas, Buffer<std::uint32_t>& ways_out) {
    Buffer<std::uint64_t> pairs{ways_out.allocator()};
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
        for (const std::uint64_t area : passes[pass].areas) {
            ELEVATION_TRY(pairs.push_back(area << 32U | pass));
        }
    }
    std::sort(pairs.begin(), pairs.end());
    ELEVATION_TRY(ways_out.resize(pairs.size()));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        std::span<const std::uint32_t>& list = areas[static_cast<std::size_t>(pairs[i] >> 32U)].passes;
        ways_out[i] = static_cast<std::uint32_t>(pairs[i]);
        list = {&ways_out[i - list.size()], list.size() + 1};
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::area_finding
