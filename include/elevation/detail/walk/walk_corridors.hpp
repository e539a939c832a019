#pragma once

// In a maze of corridors one tile wide, a pass gains a few tiles for the price of 256. Such a block is settled tile by
// tile instead: each corridor is followed to its end, and only junctions wait in a queue.

#include <elevation/core/grid.hpp>
#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/masks.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

// `Block::exits` holds the straight exits that stay within the block, and two flags in place of diagonals.
inline constexpr std::uint8_t straight_exits = 0x55;
inline constexpr std::uint8_t queued = 0x02;
inline constexpr std::uint8_t cut_short = 0x08;

// The step out of a tile is the step into it plus the sum of its exits, which `Block::turns` holds. At a dead end that
// makes no step. A junction holds this instead.
inline constexpr std::int8_t junction = INT8_MAX;

/// From a tile's index in a block to its neighbour's.
ELEVATION_INLINE std::int32_t cell_step(Direction direction) {
    const Tile step = neighbour({}, direction);
    return step.y * block_side + step.x;
}

/// The 64 places on a block's border are numbered along its south, north, west and east sides, as its news is.
struct BlockGeometry {
    std::uint8_t inner_exits[block_area]{};
    std::uint64_t places[block_area]{}; ///< A bit for each place that a tile has: two in a corner.
    std::uint8_t cells[4 * block_side]{};

    consteval BlockGeometry() {
        for (std::int32_t cell = 0; cell < block_area; ++cell) {
            for (const Direction direction : all_directions) {
                const Tile next = neighbour({cell % block_side, cell / block_side}, direction);
                if (!is_diagonal(direction) && Size{block_side, block_side}.contains(next)) {
                    inner_exits[cell] |= exit_bit(direction);
                }
            }
        }
        for (std::int32_t place = 0; place < 4 * block_side; ++place) {
            const std::int32_t lane = place % block_side;
            const std::int32_t line = place / block_side % 2 * block_pitch;
            cells[place] =
                static_cast<std::uint8_t>(place < 2 * block_side ? line * block_side + lane : lane * block_side + line);
            places[cells[place]] |= std::uint64_t{1} << place;
        }
    }
};

inline constexpr BlockGeometry geometry;

/// Takes the exits of a block that has no diagonal. False if it has so many junctions that passes are faster.
template <class Distance>
bool map_corridors(Grid<const std::uint8_t> exits, Block<Distance>& block) {
    using Bytes = Batch<std::uint8_t>;
    // Gathered on the stack, since a load waits for narrower stores to land, and the block is not yet in the cache.
    std::uint8_t gathered[block_area];
    for (std::int32_t y = 0; y < block_side; ++y) {
        std::memcpy(gathered + y * block_side, exits.row(y), block_side);
    }
    int junctions = 0;
    for (std::int32_t cell = 0; cell < block_area; cell += lanes<std::uint8_t>) {
        const Bytes inner = load(gathered + cell) & load(geometry.inner_exits + cell);
        Bytes count{0};
        Bytes turn{0};
        for (const Direction direction : {Direction::east, Direction::north, Direction::west, Direction::south}) {
            const Bytes open = bytes_where((inner & Bytes{exit_bit(direction)}) == Bytes{exit_bit(direction)});
            count -= open;
            turn += open & Bytes{static_cast<std::uint8_t>(cell_step(direction))};
        }
        junctions += count_bits(bits_where(count > Bytes{2}));
        store(block.exits + cell, inner);
        store(block.turns + cell,
              xsimd::bitwise_cast<std::int8_t>(xsimd::select(count > Bytes{2}, Bytes{junction}, turn)));
    }
    return junctions < 32;
}

/// One visit to a block of corridors, which finds its costs below `top`.
template <class Distance>
class CorridorTrace {
public:
    ELEVATION_INLINE CorridorTrace(Block<Distance>& block, std::uint32_t top) : block_(block), top_(top) {}

    /// A neighbour has reached a place on the border. It has also taken the steps along that side.
    ELEVATION_INLINE void enter(std::int32_t place, Distance cost) {
        constexpr Direction inwards[4]{Direction::north, Direction::south, Direction::east, Direction::west};
        const Direction direction = inwards[place / block_side];
        const std::uint8_t cell = geometry.cells[place];
        block_.costs[cell] = smaller(block_.costs[cell], cost);
        improved_ |= geometry.places[cell] ^ (std::uint64_t{1} << place);
        if ((block_.exits[cell] & exit_bit(direction)) != 0) {
            follow(cell, cell_step(direction));
        }
    }

    /// Takes up the routes that earlier visits cut short.
    ELEVATION_INLINE void resume() {
        const Batch<std::uint8_t> flag{cut_short};
        for (std::int32_t cell = 0; cell < block_area; cell += lanes<std::uint8_t>) {
            const Batch<std::uint8_t> exits = load(block_.exits + cell);
            store(block_.exits + cell, exits & ~flag);
            for (std::uint64_t found = bits_where((exits & flag) == flag); found != 0; found &= found - 1) {
                branch_at(static_cast<std::uint8_t>(cell + std::countr_zero(found)));
            }
        }
    }

    ELEVATION_INLINE void finish() {
        for (std::uint32_t head = 0; head != tail_; ++head) {
            const std::uint8_t from = queue_[head % block_area];
            block_.exits[from] ^= queued;
            for (unsigned exits = block_.exits[from] & straight_exits; exits != 0; exits &= exits - 1) {
                follow(from, cell_step(static_cast<Direction>(std::countr_zero(exits))));
            }
        }
    }

    /// A bit for each place on the border whose cost may be news to the neighbour there.
    [[nodiscard]] ELEVATION_INLINE std::uint64_t improved() const { return improved_; }

    /// Whether a route was cut short at `top`.
    [[nodiscard]] ELEVATION_INLINE bool unfinished() const { return unfinished_; }

private:
    ELEVATION_INLINE void branch_at(std::uint8_t cell) {
        if ((block_.exits[cell] & queued) == 0) {
            block_.exits[cell] |= queued;
            queue_[tail_++ % block_area] = cell;
        }
    }

    ELEVATION_INLINE void follow(std::uint8_t cell, std::int32_t step) {
        std::uint64_t cost = block_.costs[cell];
        while (true) {
            cell = static_cast<std::uint8_t>(cell + step);
            cost += straight_cost;
            if (cost >= block_.costs[cell]) {
                return;
            }
            if (cost >= top_) {
                block_.exits[static_cast<std::uint8_t>(cell - step)] |= cut_short;
                unfinished_ = true;
                return;
            }
            block_.costs[cell] = static_cast<Distance>(cost);
            improved_ |= geometry.places[cell];
            if (block_.turns[cell] == junction) {
                return branch_at(cell);
            }
            step += block_.turns[cell];
        }
    }

    Block<Distance>& block_;
    std::uint32_t top_;
    std::uint64_t improved_ = 0;
    bool unfinished_ = false;
    std::uint32_t tail_ = 0;
    std::uint8_t queue_[block_area];
};

} // namespace elevation::detail::inline ELEVATION_ISA::walking
