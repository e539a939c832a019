#pragma once

// A tile a lane, in a pass along each row, so that every edge meets the rule once and not from both its ends:
// 1. Turn the tiles into keys, in the form that makes the rule cheapest.
// 2. For each corner, test the six pairs among its four tiles. One byte holds the steps that they allow.
// 3. A tile's exits are bits of the four corners around it.

#include <elevation/detail/exits/exits_job.hpp>
#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/byte_slide.hpp>
#include <elevation/detail/simd/masks.hpp>
#include <elevation/detail/simd/moves.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation::detail::inline ELEVATION_ISA::baking {

// The forms in which the exits kernel holds tiles. Each tile has a high and a low key. `allowed<Steps>` compares one
// tile's high key with another's low key, and gives every bit in the lanes where a unit can cross, and every bit but
// `Steps` in the others. `allowed_nearby` is cheaper, and need be right only for open tiles at most two levels apart:
// the sides of a corner, which `allowed` tests, rule out all others.

using Bytes = Batch<std::uint8_t>;
inline constexpr std::int32_t run_length = lanes<std::uint8_t>;

template <int Parts>
struct Key {
    Bytes parts[static_cast<std::size_t>(Parts)];
};

template <int Parts>
struct Keys {
    Key<Parts> high;
    Key<Parts> low;
};

/// Both keys are the level and a byte of flags, which are put to the rule lane by lane.
struct PlainForm {
    static constexpr int parts = 2;
    static constexpr std::uint8_t highest_level = 255;

    static ELEVATION_INLINE Keys<2> keys_of(Bytes level, Bytes ramp, Bytes open) {
        // The rule looks only at differences, and signed lanes compare faster. The flags are negative on a ramp, and 0
        // on a closed tile.
        const Key<2> key{{level ^ Bytes{0x80}, (bytes_where(ramp != Bytes{0}) | Bytes{1}) & open}};
        return {key, key};
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed_nearby(Key<2> a, Key<2> b) {
        const auto as_signed = [](Bytes bytes) { return xsimd::bitwise_cast<std::int8_t>(bytes); };
        const Mask<std::int8_t> ramps = as_signed(a.parts[1] & b.parts[1]) < Batch<std::int8_t>{0};
        return bytes_where(crossable(as_signed(a.parts[0]), as_signed(b.parts[0]), ramps, ramps)) | Bytes{0xFF ^ Steps};
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed(Key<2> a, Key<2> b) {
        const Bytes closed = bytes_where((a.parts[1] & b.parts[1]) == Bytes{0});
        return xsimd::bitwise_andnot(allowed_nearby<0xFF>(a, b), closed) | Bytes{0xFF ^ Steps};
    }
};

#if ELEVATION_X86_BITS >= 256

/// One tile's high key less another's low key is 4 × (difference in level + 1) + the number of ramps among them. The
/// rule's answers for these sums fit a table of 16 bytes, which one instruction reads. A closed tile's keys make every
/// sum with them stop at 0, which is a cliff.
struct TableForm {
    static constexpr int parts = 1;
    static constexpr std::uint8_t highest_level = 62;
    static constexpr std::uint8_t closed_low_key = 0xFF;

    static ELEVATION_INLINE Keys<1> keys_of(Bytes level, Bytes ramp, Bytes open) {
        const Bytes twice = level + level;
        const Bytes flat = xsimd::ssub(Bytes{1}, ramp);
        const Bytes base = twice + twice;
        return {{{(base + Bytes{6} - flat) & open}}, {{(base + flat) | ~open}}};
    }

    /// The rule's answers for the eight sums from `first`, a byte each.
    static constexpr long long answers(int first, std::uint8_t steps) {
        std::uint64_t bytes = 0;
        for (int sum = first + 7; sum >= first; --sum) {
            const int ramps = sum % 4;
            const bool joined = ramps < 3 && crossable(sum / 4, 1, ramps > 0, ramps > 1);
            bytes = (bytes << 8U) | (joined ? 0xFFU : 0xFFU ^ steps);
        }
        return static_cast<long long>(bytes);
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes look_up(Bytes sums) {
        constexpr long long low = answers(0, Steps);
        constexpr long long high = answers(8, Steps);
        return read_table(low, high, sums);
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed_nearby(Key<1> high, Key<1> low) {
        return look_up<Steps>(xsimd::ssub(high.parts[0], low.parts[0]));
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed(Key<1> high, Key<1> low) {
        return look_up<Steps>(smaller(xsimd::ssub(high.parts[0], low.parts[0]), Bytes{15}));
    }
};

#endif

// Each kind of step, in both its directions.
inline constexpr std::uint8_t along_row = exit_bit(Direction::east) | exit_bit(Direction::west);
inline constexpr std::uint8_t along_column = exit_bit(Direction::north) | exit_bit(Direction::south);
inline constexpr std::uint8_t rising = exit_bit(Direction::north_east) | exit_bit(Direction::south_west);
inline constexpr std::uint8_t falling = exit_bit(Direction::north_west) | exit_bit(Direction::south_east);
inline constexpr std::uint8_t diagonals = rising | falling;

/// The `bits` of `a`, and the others of `b`.
ELEVATION_INLINE Bytes take_bits(std::uint8_t bits, Bytes a, Bytes b) { return ((a ^ b) & Bytes{bits}) ^ b; }

struct TileRow {
    const std::uint8_t* level;
    const std::uint8_t* ramp;
    const std::uint8_t* blocked;
    std::uint8_t stops;
};

/// What all the passes of a job share.
struct Rows {
    std::int32_t width;
    std::int32_t last;        ///< Where the last vector starts.
    const std::uint8_t* ones; ///< `width` bytes of 0xFF, and then zeros.
    std::uint8_t* kept;       ///< From one pass to the next: a few vectors for each vector of tiles.
};

/// The three stages, for one row.
template <class Form, bool HasBlocked>
struct RowWork {
    Rows rows;
    TileRow row;
    Bytes highest{0};

    /// Leaves `values` in a `slot` for the next pass, and returns what the last one left there.
    [[nodiscard]] ELEVATION_INLINE Bytes hand_on(std::ptrdiff_t x, int slot, Bytes values) const {
        std::uint8_t* const place = rows.kept + (2 + 2 * Form::parts) * x + slot * run_length;
        const Bytes left = load(place);
        store(place, values);
        return left;
    }

    ELEVATION_INLINE Keys<Form::parts> keys(std::ptrdiff_t x, std::int32_t count = run_length,
                                            Bytes open = Bytes{0xFF}) {
        const Bytes level = load_first(row.level + x, count);
        highest = larger(highest, level);
        if constexpr (HasBlocked) {
            open &= bytes_where((load_first(row.blocked + x, count) & Bytes{row.stops}) == Bytes{0});
        }
        return Form::keys_of(level, load_first(row.ramp + x, count), open);
    }

    /// The steps around the south-west corner of each tile. The straight ones are those of its south and east sides,
    /// and `others` is what its west side and its diagonals allow.
    [[nodiscard]] ELEVATION_INLINE Bytes corners(std::ptrdiff_t x, Bytes north, Bytes east, Bytes others) const {
        return hand_on(x, 1, north) & east & ((north & others) | Bytes{along_row | along_column});
    }

    /// The exits of tiles in the row before, from the corners to their north-west and north-east.
    [[nodiscard]] ELEVATION_INLINE Bytes exits(std::ptrdiff_t x, Bytes west, Bytes east) const {
        constexpr std::uint8_t eastward =
            exit_bit(Direction::north_east) | exit_bit(Direction::east) | exit_bit(Direction::south_east);
        constexpr std::uint8_t southward =
            exit_bit(Direction::south_west) | exit_bit(Direction::south) | exit_bit(Direction::south_east);
        const Bytes both_corners = take_bits(eastward, east, west);
        return take_bits(southward, hand_on(x, 0, both_corners), both_corners);
    }

    [[nodiscard]] ELEVATION_INLINE bool held_the_levels() const {
        return xsimd::all(smaller(highest, Bytes{Form::highest_level}) == highest);
    }
};

// A pass reads a row of tiles, and writes the exits of the row before it. They are wrong, and it returns false, if its
// form cannot hold the levels.

/// Takes each vector through all three stages, and slides registers to find the neighbours along the row.
template <class Form, bool HasBlocked>
ELEVATION_INLINE bool sliding_pass(Rows rows, TileRow row, std::uint8_t* out) {
    RowWork<Form, HasBlocked> work{rows, row};
    Key<Form::parts> last_low = Form::keys_of(Bytes{0}, Bytes{0}, Bytes{0}).low;
    Bytes last_side{0};
    const auto corners = [&](std::ptrdiff_t x, Keys<Form::parts> here) {
        Key<Form::parts> west = here.low;
        Key<Form::parts> south = here.high;
        Key<Form::parts> south_west = here.low;
        for (int i = 0; i < Form::parts; ++i) {
            west.parts[i] = bytes_from<run_length - 1>(last_low.parts[i], here.low.parts[i]);
            south.parts[i] = work.hand_on(x, 2 + 2 * i, here.high.parts[i]);
            south_west.parts[i] = work.hand_on(x, 3 + 2 * i, west.parts[i]);
        }
        const Bytes side = Form::template allowed<along_column | diagonals>(south, here.low);
        const Bytes others = bytes_from<run_length - 1>(last_side, side) &
                             Form::template allowed_nearby<rising>(here.high, south_west) &
                             Form::template allowed_nearby<falling>(south, west);
        last_low = here.low;
        last_side = side;
        return work.corners(x, Form::template allowed<along_row | diagonals>(here.high, west), side, others);
    };

    Bytes own = rows.last > 0 ? corners(0, work.keys(0)) : Bytes{0};
    for (std::ptrdiff_t x = run_length; x < rows.last; x += run_length) {
        const Bytes next = corners(x, work.keys(x));
        store(out + x - run_length, work.exits(x - run_length, own, bytes_from<1>(own, next)));
        own = next;
    }
    const std::int32_t rest = rows.width - rows.last;
    const Bytes end = corners(rows.last, work.keys(rows.last, rest, load(rows.ones + rows.last)));
    if (const std::ptrdiff_t x = rows.last - run_length; x >= 0) {
        store(out + x, work.exits(x, own, bytes_from<1>(own, end)));
    }
    store_first(out + rows.last, work.exits(rows.last, end, bytes_from<1>(end, Bytes{0})), rest);
    return work.held_the_levels();
}

/// Rows of scratch memory, each with a byte to spare before it, and what to fetch while the corners keep the core busy.
struct Staging {
    std::uint8_t* highs;
    const std::uint8_t* south_highs;
    std::uint8_t* lows;
    std::uint8_t* corners;
    const std::uint8_t* upcoming[3];
};

/// Takes the whole row through each stage, and loads the neighbours from memory. The row fills a vector.
template <class Form, bool HasBlocked>
ELEVATION_INLINE bool staged_pass(Rows rows, TileRow row, Staging staging, std::uint8_t* out) {
    RowWork<Form, HasBlocked> work{rows, row};
    const auto stage = [&](std::ptrdiff_t x) {
        const Keys<1> keys = work.keys(x);
        store(staging.highs + x, keys.high.parts[0]);
        store(staging.lows + x, keys.low.parts[0]);
    };
    staging.lows[-1] = Form::closed_low_key;
    ELEVATION_UNROLL(4)
    for (std::ptrdiff_t x = 0; x < rows.last; x += run_length) {
        stage(x);
    }
    stage(rows.width - run_length);

    ELEVATION_UNROLL(2)
    for (std::ptrdiff_t x = 0; x <= rows.last; x += run_length) {
        for (const std::uint8_t* const upcoming : staging.upcoming) {
            fetch_early(upcoming + x);
        }
        const Key<1> here{{load(staging.lows + x)}};
        const Key<1> west{{load(staging.lows + x - 1)}};
        const Key<1> south{{load(staging.south_highs + x)}};
        const Key<1> south_west{{load(staging.south_highs + x - 1)}};
        const Bytes others = Form::template allowed_nearby<diagonals>(south_west, west) &
                             Form::template allowed_nearby<rising>(south_west, here) &
                             Form::template allowed_nearby<falling>(south, west);
        store(staging.corners + x,
              work.corners(x, Form::template allowed<along_row | diagonals>({{load(staging.highs + x)}}, west),
                           Form::template allowed<along_column | diagonals>(south, here), others));
    }
    staging.corners[rows.width] = 0;

    const auto exits = [&](std::ptrdiff_t x) {
        return work.exits(x, load(staging.corners + x), load(staging.corners + x + 1));
    };
    ELEVATION_UNROLL(4)
    for (std::ptrdiff_t x = 0; x < rows.last; x += run_length) {
        store(out + x, exits(x));
    }
    store_first(out + rows.last, exits(rows.last), rows.width - rows.last);
    return work.held_the_levels();
}

/// Bakes from row `first` northwards. Returns the first row that it could not do, or the end of the area.
template <class Form>
std::int32_t bake_rows(const ExitsJob& job, std::int32_t first) {
    const Tiers tiers = job.tiers;
    const Rect area = job.area;
    const Rect columns = area.grown(1).clipped(Rect::of(tiers.size));
    const std::int32_t width = columns.x1 - columns.x0;
    const std::int32_t wanted = area.x1 - area.x0;
    const std::size_t pitch = exits_scratch_pitch(wanted);
    std::memset(job.scratch, 0, exits_scratch_rows * pitch);
    const auto scratch_row = [&](std::int32_t i) { return job.scratch + static_cast<std::size_t>(i) * pitch + 64; };
    const std::uint8_t* const zeros = scratch_row(0);
    std::uint8_t* const spare = scratch_row(1);
    std::memset(scratch_row(2), 0xFF, static_cast<std::size_t>(width));
    const Rows rows{width, (width - 1) / run_length * run_length, scratch_row(2), scratch_row(3)};
    const auto row_of = [&](Grid<const std::uint8_t> grid, std::int32_t y) {
        return grid.contains({columns.x0, y}) ? grid.row(y) + columns.x0 : zeros;
    };

    const auto pass = [&](std::int32_t y, TileRow row, std::uint8_t* out) {
        if constexpr (Form::parts == 1 && ELEVATION_X86_BITS == 256) {
            // On AVX2 loads cost less than slides, once a row is so long that they need not wait for the stores.
            if (width > 192) {
                const Staging staging{scratch_row(7 + (y & 1)),
                                      scratch_row(8 - (y & 1)),
                                      scratch_row(9),
                                      scratch_row(10),
                                      {row_of(tiers.level, y + 1), row_of(tiers.ramp, y + 1), row_of(job.out, y)}};
                return row.blocked == zeros ? staged_pass<Form, false>(rows, row, staging, out)
                                            : staged_pass<Form, true>(rows, row, staging, out);
            }
        } else if constexpr (Form::parts == 1) {
            if (row.blocked == zeros) {
                return sliding_pass<Form, false>(rows, row, out);
            }
        }
        return sliding_pass<Form, true>(rows, row, out);
    };

    // Row y completes the corners of row y − 1, and so its exits. The first two rows only prime what is kept.
    for (std::int32_t y = first - 1; y <= area.y1; ++y) {
        const TileRow row = y >= 0 && y < tiers.size.height ? TileRow{row_of(tiers.level, y), row_of(tiers.ramp, y),
                                                                      row_of(tiers.blocked, y), tiers.stops}
                                                            : TileRow{zeros, zeros, rows.ones, 0xFF};
        std::uint8_t* const out = y > first && wanted == width ? job.out.row(y - 1) + area.x0 : spare;
        if (!pass(y, row, out)) {
            return larger(y - 1, first);
        }
        if (y > first && out == spare) {
            std::memcpy(job.out.row(y - 1) + area.x0, spare + (area.x0 - columns.x0), static_cast<std::size_t>(wanted));
        }
    }
    return area.y1;
}

} // namespace elevation::detail::inline ELEVATION_ISA::baking

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const ExitsJob& job) {
    std::int32_t first = job.area.y0;
#if ELEVATION_X86_BITS >= 256
    first = baking::bake_rows<baking::TableForm>(job, first);
#endif
    if (first < job.area.y1) {
        baking::bake_rows<baking::PlainForm>(job, first);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(ExitsJob);
