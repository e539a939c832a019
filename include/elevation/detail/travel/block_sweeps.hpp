#pragma once

// Cheapest routes within one block of 16 × 16 tiles, whose costs are held as slack: greater is nearer, and 0 is not
// reached.
//
// A sweep carries slack from each line to the next, straight and diagonally, through the block in both directions at
// once. While any step would still gain, the block is transposed and swept crosswise.

#include <elevation/detail/simd/word_line.hpp>
#include <elevation/detail/travel/travel_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA::words {

inline constexpr std::int32_t block_tiles = travel_side * travel_side;

/// The most that a lane holds, and the dearest step that the kernel takes.
inline constexpr std::int32_t most_slack = INT16_MAX;
inline constexpr std::int32_t dearest_step = 16384;

/// A value for each tile of a block, line by line.
struct alignas(64) Plane {
    std::uint16_t at[block_tiles];

    [[nodiscard]] ELEVATION_INLINE Line line(int i) const { return load_line(at + travel_side * i); }
    ELEVATION_INLINE void set(int i, Line values) { store_line(at + travel_side * i, values); }
};

/// A plane that may be read a step beyond its edges.
struct PaddedPlane {
    std::uint16_t before[32]{};
    Plane plane{};
    std::uint16_t after[32]{};

    [[nodiscard]] ELEVATION_INLINE Batch<std::uint16_t> lanes_at(std::int32_t tile) const {
        return load(reinterpret_cast<const std::uint16_t*>(this) + 32 + tile);
    }
};

/// What each step out of each tile costs, and 65,535 where it is closed. In a transposed block, north is the map's
/// east.
struct StepCosts {
    Plane of[8];

    template <Direction Way>
    [[nodiscard]] ELEVATION_INLINE Line line(int i) const {
        return of[static_cast<int>(Way)].line(i);
    }
};

/// Sweeps for a search from sources, or toward goals.
template <bool Toward>
struct Sweeps {
    /// The slack that line `i` passes on to the line that lies `Way` from it. Toward a goal, it travels against steps.
    template <Direction Way>
    static ELEVATION_INLINE Line passed(Line slack, const StepCosts& costs, int i) {
        constexpr Tile step = neighbour({0, 0}, Way);
        if constexpr (Toward) {
            return moved<step.x>(slack) - costs.line<opposite(Way)>(i + step.y);
        } else {
            return moved<step.x>(slack - costs.line<Way>(i));
        }
    }

    static ELEVATION_INLINE Line northward(Line slack, const StepCosts& costs, int i, Line next) {
        return greater_of(
            greater_of(next, passed<Direction::north>(slack, costs, i)),
            greater_of(passed<Direction::north_east>(slack, costs, i), passed<Direction::north_west>(slack, costs, i)));
    }

    static ELEVATION_INLINE Line southward(Line slack, const StepCosts& costs, int i, Line next) {
        return greater_of(
            greater_of(next, passed<Direction::south>(slack, costs, i)),
            greater_of(passed<Direction::south_east>(slack, costs, i), passed<Direction::south_west>(slack, costs, i)));
    }

    static ELEVATION_INLINE Line gain_along(Line slack, const StepCosts& costs, int i) {
        return greater_of(passed<Direction::east>(slack, costs, i), passed<Direction::west>(slack, costs, i)) - slack;
    }

    /// Returns whether the block is settled.
    static ELEVATION_INLINE bool sweep(Plane& slack, const StepCosts& costs) {
        constexpr int last = travel_side - 1;
        constexpr int middle = travel_side / 2;
        Line up = slack.line(0);
        Line down = slack.line(last);
        ELEVATION_UNROLL(7)
        for (int i = 1; i < middle; ++i) {
            slack.set(i, up = northward(up, costs, i - 1, slack.line(i)));
            slack.set(last - i, down = southward(down, costs, last - i + 1, slack.line(last - i)));
        }
        Line gain = line_of(0);
        ELEVATION_UNROLL(8)
        for (int i = middle; i <= last; ++i) {
            slack.set(i, up = northward(up, costs, i - 1, slack.line(i)));
            slack.set(last - i, down = southward(down, costs, last - i + 1, slack.line(last - i)));
            gain = gain | gain_along(up, costs, i) | gain_along(down, costs, last - i);
        }
        if (any(gain)) {
            return false;
        }
        // The steps away from the middle were taken last, so only those toward it are in doubt.
        ELEVATION_UNROLL(8)
        for (int i = 1; i <= middle; ++i) {
            gain = gain | (northward(slack.line(i - 1), costs, i - 1, line_of(0)) - slack.line(i)) |
                   (southward(slack.line(last - i + 1), costs, last - i + 1, line_of(0)) - slack.line(last - i));
        }
        return !any(gain);
    }
};

/// The terrain of the block in hand, as costs of steps by rows (form 0) and by columns (form 1).
class BlockTerrain {
public:
    ELEVATION_INLINE explicit BlockTerrain(std::uint32_t climb_cost)
        : climb_cost_(static_cast<std::uint16_t>(climb_cost)),
          most_rise_(static_cast<std::uint16_t>((dearest_step - 255 * diagonal_cost) / larger(climb_cost, 1U))) {}

    /// `first` is the block's south-west tile, in the floor's own coordinates.
    ELEVATION_INLINE void read(const Floor& on, Tile first) {
        const Grid<const std::uint8_t> exits = block_of(on.exits, first, copies_[0]);
        const Grid<const std::uint8_t> weights = on.weights.empty() ? ones() : block_of(on.weights, first, copies_[1]);
        for (int i = 0; i < travel_side; ++i) {
            tiles_[0].set(i, line_of_bytes(exits.row(i), weights.row(i)));
        }
        climbs_ = false;
        if (climb_cost_ != 0 && !on.tiers.level.empty()) {
            const Grid<const std::uint8_t> level = block_of(on.tiers.level, first, copies_[0]);
            const Line corner = line_of(level[{0, 0}]);
            Line differs = line_of(0);
            for (int i = 0; i < travel_side; ++i) {
                const Line levels = line_of_bytes(level.row(i));
                levels_[0].plane.set(i, levels);
                differs = differs | (levels - corner) | (corner - levels);
            }
            climbs_ = any(differs);
        }
        priced_[0] = priced_[1] = false;
    }

    [[nodiscard]] ELEVATION_INLINE const StepCosts& costs(int form) {
        if (!priced_[form]) {
            priced_[form] = true;
            if (form == 0) {
                climbs_ ? price<0, true>() : price<0, false>();
            } else {
                climbs_ ? price<1, true>() : price<1, false>();
            }
        }
        return costs_[form];
    }

    /// Whether any block so far had a step over `dearest_step`, whose cost is then wrong.
    [[nodiscard]] ELEVATION_INLINE bool was_too_steep() const { return too_steep_; }

private:
    using Words = Batch<std::uint16_t>;

    static ELEVATION_INLINE Grid<const std::uint8_t> ones() {
        static constexpr std::uint8_t row[travel_side]{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
        return {row, {travel_side, travel_side}, 0};
    }

    /// A block that overhangs its floor is copied, with zeros beyond.
    static ELEVATION_INLINE Grid<const std::uint8_t> block_of(Grid<const std::uint8_t> grid, Tile first,
                                                              std::uint8_t* copy) {
        constexpr Size whole{travel_side, travel_side};
        const Size size{smaller(grid.width() - first.x, travel_side), smaller(grid.height() - first.y, travel_side)};
        if (size.width == travel_side && size.height == travel_side) {
            return {&grid[first], whole, grid.stride()};
        }
        std::memset(copy, 0, block_tiles);
        for (std::int32_t y = 0; y < size.height; ++y) {
            std::memcpy(copy + travel_side * y, grid.row(first.y + y) + first.x, static_cast<std::size_t>(size.width));
        }
        return {copy, whole};
    }

    /// All ones in the lanes whose tile lacks an exit.
    template <int Bit>
    static ELEVATION_INLINE Words unless_open(Words tiles, Words cost) {
        if constexpr (sizeof(Mask<std::uint16_t>) == sizeof(Words)) {
            return cost | xsimd::bitwise_cast((tiles & Words{1U << Bit}) == Words{0});
        } else {
            return xsimd::select((tiles & Words{1U << Bit}) == Words{0}, Words{UINT16_MAX}, cost);
        }
    }

    template <int Form, bool Climbs>
    ELEVATION_NOINLINE void price() {
        if constexpr (Form == 1) {
            transpose(tiles_[0].at, tiles_[1].at);
            if constexpr (Climbs) {
                transpose(levels_[0].plane.at, levels_[1].plane.at);
            }
        }
        for (std::int32_t tile = 0; tile < block_tiles; tile += lanes<std::uint16_t>) {
            const Words weight = load(tiles_[Form].at + tile) >> 8;
            store(entering_[0].plane.at + tile, weight * Words{straight_cost});
            store(entering_[1].plane.at + tile, weight * Words{diagonal_cost});
        }
        Words steepest{0};
        for (std::int32_t tile = 0; tile < block_tiles; tile += lanes<std::uint16_t>) {
            price_steps<Form, Climbs, 0>(tile, load(tiles_[Form].at + tile), steepest);
        }
        too_steep_ = too_steep_ || (Climbs && !xsimd::all(steepest == Words{0}));
    }

    /// For `Way` and each later one.
    template <int Form, bool Climbs, int Way>
    ELEVATION_INLINE void price_steps(std::int32_t tile, Words tiles, Words& steepest) {
        constexpr Tile step = neighbour({0, 0}, static_cast<Direction>(Way));
        constexpr int bit = Form == 0 ? Way : (10 - Way) % 8; // A column is a row mirrored about the north-east.
        const std::int32_t next = tile + step.y * travel_side + step.x;
        Words cost = entering_[Way % 2].lanes_at(next);
        if constexpr (Climbs) {
            const Words rise = xsimd::ssub(levels_[Form].lanes_at(next), levels_[Form].lanes_at(tile));
            cost += rise * Words{climb_cost_};
            static constexpr Plane allowance = allowance_for(step);
            steepest |= xsimd::ssub(rise, unless_open<bit>(tiles, Words{most_rise_} | load(allowance.at + tile)));
        }
        store(costs_[Form].of[Way].at + tile, unless_open<bit>(tiles, cost));
        if constexpr (Way < 7) {
            price_steps<Form, Climbs, Way + 1>(tile, tiles, steepest);
        }
    }

    /// All ones for the tiles from which `step` leaves the block: what their lanes hold is never used.
    static constexpr Plane allowance_for(Tile step) {
        Plane plane{};
        for (std::int32_t tile = 0; tile < block_tiles; ++tile) {
            const Tile next{tile % travel_side + step.x, tile / travel_side + step.y};
            plane.at[tile] = Size{travel_side, travel_side}.contains(next) ? 0 : UINT16_MAX;
        }
        return plane;
    }

    StepCosts costs_[2];
    Plane tiles_[2]; ///< Exits in the low byte, and the weight in the high.
    PaddedPlane levels_[2];
    PaddedPlane entering_[2]; ///< The cost of entering each tile straight, and diagonally.
    std::uint8_t copies_[2][block_tiles];
    std::uint16_t climb_cost_;
    std::uint16_t most_rise_;
    bool priced_[2]{};
    bool climbs_ = false;
    bool too_steep_ = false;
};

} // namespace elevation::detail::inline ELEVATION_ISA::words
