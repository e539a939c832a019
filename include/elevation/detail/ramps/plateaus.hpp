#pragma once

#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/grid/disjoint_sets.hpp>
#include <elevation/detail/ramps/brinks_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ramp_orbits {

/// The pieces of open ground on one level, numbered from 0. The work is by runs of tiles, not by tiles.
class Plateaus {
public:
    Status label(Grid<const TileBits> bits, Scratch& scratch) {
        bits_ = bits;
        runs_before_ = scratch.take_grid<std::int32_t>(bits.size());
        ELEVATION_TRY(scratch.status());
        std::int32_t runs = 0;
        for (std::int32_t y = 0; y < bits.height(); ++y) {
            for (std::int32_t word = 0; word < bits.width(); ++word) {
                runs_before_[{word, y}] = runs;
                runs += count_bits(bits[{word, y}].starts_run);
            }
        }
        of_run_ = scratch.take<std::int32_t>(static_cast<std::size_t>(runs));
        ELEVATION_TRY(scratch.status());
        const DisjointSets<std::int32_t> sets{of_run_};
        sets.reset(runs);
        for (std::int32_t y = 1; y < bits.height(); ++y) {
            join_to_south(sets, y);
        }
        for (std::int32_t run = 0; run < runs; ++run) {
            of_run_[run] = of_run_[run] == run ? count_++ : of_run_[of_run_[run]];
        }
        return {};
    }

    [[nodiscard]] std::int32_t count() const { return count_; }

    /// The tile is open.
    [[nodiscard]] std::int32_t at(Tile tile) const {
        return of_run_[run_at({tile.x >> 6, tile.y}, UINT64_MAX >> (63 - (tile.x & 63)))];
    }

private:
    [[nodiscard]] ELEVATION_INLINE std::int32_t run_at(Tile word, std::uint64_t up_to_tile) const {
        return runs_before_[word] + count_bits(bits_[word].starts_run & up_to_tile) - 1;
    }

    /// Two runs are joined at the first tile that they share.
    void join_to_south(DisjointSets<std::int32_t> sets, std::int32_t y) const {
        std::uint64_t carry = 0;
        for (std::int32_t word = 0; word < bits_.width(); ++word) {
            const TileBits& here = bits_[{word, y}];
            std::uint64_t firsts = here.joins_south & (here.starts_run | ~((here.joins_south << 1U) | carry));
            carry = here.joins_south >> 63U;
            for (; firsts != 0; firsts &= firsts - 1) {
                const std::uint64_t up_to_tile = firsts ^ (firsts - 1);
                sets.join(run_at({word, y}, up_to_tile), run_at({word, y - 1}, up_to_tile));
            }
        }
    }

    Grid<const TileBits> bits_;
    Grid<std::int32_t> runs_before_;
    std::int32_t* of_run_ = nullptr;
    std::int32_t count_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::ramp_orbits
