#pragma once

// Which lines from a viewer cross a tile depends only on the tile's offset. So each offset has a mask of the tiles
// behind it, which in one quadrant is a vector of bits, and all that blockers hide is the OR of the masks along their
// outline. A tile whose centre is hidden may still cast a shadow, so none of the outline is skipped.
//
// Ground hides a tile only if the line to it is low enough where it crosses. A rising line is lowest where it enters
// the ground, and that is a share (2x − 1) / 2X or (2y − 1) / 2Y of its way to (X, Y), whichever is larger. So for
// ground of one level and targets of another, those hidden are the mask within a rectangle. A falling line is the same
// where it leaves. Each pair of levels in reach takes one pass.

#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/sight/quadrants.hpp>
#include <elevation/detail/sight/sight_lines.hpp>
#include <elevation/detail/simd/lanes.hpp>

namespace elevation::detail {

/// Finds what `passes_blockers` hides from a viewer on the map, and what `passes_ground` does if `ground_hides`.
struct ShadowJob {
    const Tiers* tiers; ///< With levels, if `ground_hides`.
    Tile eye;
    std::int32_t reach; ///< Up to `Shadows::longest_reach`. Nothing a whole tile farther off than this is asked about.
    bool ground_hides;
    std::int32_t eye_256ths;
    std::int32_t target_256ths;
    ShadowTables* tables;
    Shadows* out;
};

inline namespace ELEVATION_ISA {
namespace shading {

/// The tiles whose lines pass through the inside of this one.
template <class Word>
Quadrant<Word> shadow_of_tile(std::int32_t x, std::int32_t y) {
    constexpr std::int32_t side = Quadrant<Word>::side;
    Quadrant<Word> shadow{};
    std::int32_t first = x;
    std::int32_t end = x;
    for (std::int32_t row = y; row < side; ++row) {
        while (first < side && (2 * y + 1) * first <= (2 * x - 1) * row) {
            ++first;
        }
        while (end < side && (y == 0 || (2 * y - 1) * end < (2 * x + 1) * row)) {
            ++end;
        }
        shadow.rows[row] = static_cast<Word>((std::uint64_t{1} << end) - (std::uint64_t{1} << first));
    }
    shadow.rows[y] &= static_cast<Word>(~(1U << x));
    return shadow;
}

/// The tiles whose lines pass exactly through the far corner of this one.
template <class Word>
Quadrant<Word> shadow_of_corner(std::int32_t x, std::int32_t y) {
    constexpr std::int32_t side = Quadrant<Word>::side;
    Quadrant<Word> shadow{};
    for (std::int32_t row = y + 1; row < side; ++row) {
        const std::int32_t column = row * (2 * x + 1) / (2 * y + 1);
        if (column < side && column * (2 * y + 1) == row * (2 * x + 1)) {
            shadow.rows[row] = static_cast<Word>(1U << column);
        }
    }
    return shadow;
}

template <bool Corners, class Word>
ELEVATION_NOINLINE void draw_shadows(const Quadrant<Word>& places, ShadowMasks<Word>& masks) {
    for (std::int32_t y = 0; y < Quadrant<Word>::side; ++y) {
        for_each_bit(places.rows[y], [&](std::int32_t x) {
            masks.of[y * Quadrant<Word>::side + x] =
                Corners ? shadow_of_corner<Word>(x, y) : shadow_of_tile<Word>(x, y);
        });
    }
    masks.drawn = either(masks.drawn, places);
}

/// How the lines to some targets lie against some ground.
enum class Lines : std::uint8_t { under, rising, falling };

/// For lines that pass the height of some ground at one share of their way: the targets whose lines have crossed each
/// border between rows, or between columns, by then. Border k lies before row k.
template <class Word>
struct Crossings {
    static constexpr std::int32_t side = Quadrant<Word>::side;

    std::int32_t first_row[8 * sizeof(Word) + 1];
    Word columns[8 * sizeof(Word) + 1];
    Word step[16 * sizeof(Word)]; ///< Rows of no bits, and then as many of all.

    /// The share is `height / climb`, which is from 0 to under 1. A line that only grazes the ground passes.
    ELEVATION_INLINE void measure(std::int32_t height, std::int32_t climb) {
        const auto parts = static_cast<std::uint32_t>(2 * magnitude(height));
        std::int32_t first = 0;
        for (std::int32_t border = 0; border <= side; ++border) {
            first_row[border] = first;
            columns[border] = static_cast<Word>(UINT64_MAX << first);
            const auto along = static_cast<std::uint32_t>((2 * border + 1) * magnitude(climb) - (climb < 0 ? 1 : 0));
            first = along < parts * side ? static_cast<std::int32_t>(along / parts) + 1 : side;
        }
        for (std::int32_t row = 0; row < side; ++row) {
            step[row] = 0;
            step[side + row] = static_cast<Word>(UINT32_MAX);
        }
    }
};

/// Casts one viewer's shadows. `Lanes` is `OneLane` or a vector's like.
template <template <class> class Lanes, class Word>
class Caster {
public:
    ELEVATION_INLINE Caster(const ShadowJob& job, ShadowTable<Word>& table) : job_(job), table_(table) {}

    ELEVATION_INLINE void cast() {
        if (!job_.tiers->sight_blockers.empty()) {
            cast_blockers();
        }
        const bool done = !job_.ground_hides || cast_ground();
        join(hidden_, job_.reach, *job_.out);
        if (!done) {
            trace_ground();
        }
    }

private:
    using Bytes = Lanes<std::uint8_t>;
    using Rows = Lanes<Word>;
    using Value = typename Rows::Value;

    static constexpr std::int32_t side = Quadrant<Word>::side;
    static constexpr std::int32_t vectors = side / Rows::count;

    /// With more levels than this in reach, a line to each tile is faster than a pass for each pair.
    static constexpr std::int32_t most_levels = 24;

    /// The tiles in reach, level by level.
    struct Terraces {
        std::int32_t count;
        std::uint8_t levels[most_levels];
        std::uint8_t downward[most_levels]; ///< Their places, from the highest.
        Quadrants<Word> tiles[most_levels];
    };

    template <class Test>
    [[nodiscard]] ELEVATION_INLINE Quadrants<Word> read(const Test& test) const {
        return tiles_where<Word, Bytes::count>(job_.tiers->size, job_.eye, job_.reach, test);
    }

    template <Lines Kind, bool Corners>
    ELEVATION_INLINE void add_masks(const Quadrant<Word>& places, const Crossings<Word>* crossings, Value* sum) const {
        ShadowMasks<Word>& masks = Corners ? table_.corners : table_.tiles;
        if (const Quadrant<Word> missing = without(places, masks.drawn); !is_empty(missing)) {
            draw_shadows<Corners>(missing, masks);
        }
        // A rising line meets a tile at its near borders. Every other meeting is at the far ones.
        constexpr std::uint32_t far_side = Kind == Lines::rising && !Corners ? 0 : 1;
        for (std::int32_t word = 0; word < long_words<Word>; ++word) {
            for (std::uint64_t bits = long_word(places, word); bits != 0; bits &= bits - 1) {
                const auto place = static_cast<std::uint32_t>(64 * word + std::countr_zero(bits));
                for (std::int32_t i = 0; i < vectors; ++i) {
                    Value mask = Rows::load(masks.of[place].rows + i * Rows::count);
                    if constexpr (Kind != Lines::under) {
                        const Value columns = Rows::all(crossings->columns[place % side + far_side]);
                        const Value rows = Rows::load(crossings->step + side + i * Rows::count -
                                                      crossings->first_row[place / side + far_side]);
                        mask = static_cast<Value>(Kind == Lines::rising ? mask & columns & rows
                                                                        : mask & ~(columns | rows));
                    }
                    sum[i] = static_cast<Value>(sum[i] | mask);
                }
            }
        }
    }

    template <Lines Kind>
    [[nodiscard]] ELEVATION_INLINE Quadrant<Word> shadow_of(const Outline<Word>& outline,
                                                            const Crossings<Word>* crossings) const {
        Value sum[sizeof(Quadrant<Word>) / sizeof(Value)];
        for (Value& part : sum) {
            part = Rows::all(0);
        }
        add_masks<Kind, false>(outline.tiles, crossings, sum);
        add_masks<Kind, true>(outline.corners, crossings, sum);
        Quadrant<Word> shadow;
        for (std::int32_t i = 0; i < vectors; ++i) {
            Rows::store(shadow.rows + i * Rows::count, sum[i]);
        }
        return shadow;
    }

    void cast_blockers() {
        const Grid<const std::uint8_t> blockers = job_.tiers->sight_blockers;
        const Grid<const std::uint8_t> level = job_.tiers->level;
        const std::uint8_t own = job_.tiers->level_at(job_.eye);
        Quadrants<Word> solid = read([&](std::int32_t x, std::int32_t y) {
            typename Bytes::Value present = Bytes::load(blockers.row(y) + x);
            if (own != 0) {
                const typename Bytes::Value levels = Bytes::load(level.row(y) + x);
                present = Bytes::select(Bytes::higher(levels, Bytes::all(own)) == levels, present, Bytes::all(0));
            }
            return Bytes::bits(present != Bytes::all(0));
        });
        for (std::int32_t quarter = 0; quarter < 4; ++quarter) {
            solid.of[quarter].rows[0] &= static_cast<Word>(~1U);
            if (!is_empty(solid.of[quarter])) {
                hidden_.of[quarter] = shadow_of<Lines::under>(front_of(solid.of[quarter]), nullptr);
            }
        }
    }

    /// False if there are too many.
    bool find_terraces(Quadrants<Word> left, Terraces& terraces) const {
        const Grid<const std::uint8_t> level = job_.tiers->level;
        terraces.count = 0;
        for (Tile tile = job_.eye; tile.x >= 0; tile = any_of(left, job_.eye)) {
            if (terraces.count == most_levels) {
                return false;
            }
            const std::int32_t added = terraces.count++;
            const std::uint8_t wanted = terraces.levels[added] = level[tile];
            terraces.tiles[added] = read([&](std::int32_t x, std::int32_t y) {
                return Bytes::bits(Bytes::load(level.row(y) + x) == Bytes::all(wanted));
            });
            for (std::int32_t quarter = 0; quarter < 4; ++quarter) {
                left.of[quarter] = without(left.of[quarter], terraces.tiles[added].of[quarter]);
            }
            std::int32_t rank = added;
            for (; rank > 0 && terraces.levels[terraces.downward[rank - 1]] < wanted; --rank) {
                terraces.downward[rank] = terraces.downward[rank - 1];
            }
            terraces.downward[rank] = static_cast<std::uint8_t>(added);
        }
        return true;
    }

    template <Lines Kind>
    void hide(const Quadrants<Word>& targets, const Outline<Word>* outlines, const Crossings<Word>* crossings) {
        for (std::int32_t quarter = 0; quarter < 4; ++quarter) {
            Quadrant<Word>& hidden = hidden_.of[quarter];
            const Outline<Word>& outline = outlines[quarter];
            if (!is_empty(without(targets.of[quarter], hidden)) && !is_empty(either(outline.tiles, outline.corners))) {
                hidden = either(hidden, both(targets.of[quarter], shadow_of<Kind>(outline, crossings)));
            }
        }
    }

    /// Hides what ground with these outlines does, whose top is `height` above the eye.
    void hide_behind(const Outline<Word>* outlines, std::int32_t height, const Terraces& terraces) {
        Quadrants<Word> wholly{};
        for (std::int32_t i = 0; i < terraces.count; ++i) {
            const std::int32_t climb = above_eye(terraces.levels[i]) + job_.target_256ths;
            if (height > 0 && climb <= height) {
                for (std::int32_t quarter = 0; quarter < 4; ++quarter) {
                    wholly.of[quarter] = either(wholly.of[quarter], terraces.tiles[i].of[quarter]);
                }
            } else if (height > 0 || climb < height) {
                Crossings<Word> crossings;
                crossings.measure(height, climb);
                height > 0 ? hide<Lines::rising>(terraces.tiles[i], outlines, &crossings)
                           : hide<Lines::falling>(terraces.tiles[i], outlines, &crossings);
            }
        }
        if (height > 0) {
            hide<Lines::under>(wholly, outlines, nullptr);
        }
    }

    [[nodiscard]] ELEVATION_INLINE std::int32_t above_eye(std::uint8_t level) const {
        return 256 * (level - job_.tiers->level[job_.eye]) - job_.eye_256ths;
    }

    /// False, with nothing done, if there are too many levels.
    bool cast_ground() {
        const Quadrants<Word> in_reach =
            read([](std::int32_t, std::int32_t) { return UINT64_MAX >> (64 - Bytes::count); });
        Terraces terraces;
        if (!find_terraces(in_reach, terraces)) {
            return false;
        }
        // The lowest ground hides nothing. Of the outline of all that is as high as a terrace, the tiles that are
        // higher have been dealt with. No line leaves the reach, so what is beyond may count as solid.
        Quadrants<Word> solid{};
        for (std::int32_t rank = 0; rank < terraces.count - 1; ++rank) {
            const std::int32_t index = terraces.downward[rank];
            const std::int32_t height = above_eye(terraces.levels[index]);
            Outline<Word> outlines[4];
            for (std::int32_t quarter = 0; quarter < 4; ++quarter) {
                const Quadrant<Word>& terrace = terraces.tiles[index].of[quarter];
                const Quadrant<Word>& high = solid.of[quarter] = either(solid.of[quarter], terrace);
                const Outline<Word> outline =
                    height > 0 ? front_of(high)
                               : back_of(each_row([](Word row, Word inside) { return row | ~inside; }, high,
                                                  in_reach.of[quarter]));
                outlines[quarter] = {both(outline.tiles, terrace), outline.corners};
            }
            hide_behind(outlines, height, terraces);
        }
        return true;
    }

    ELEVATION_NOINLINE void trace_ground() const {
        const std::int32_t reach = job_.reach;
        for (std::int32_t dy = -reach; dy <= reach; ++dy) {
            for (std::int32_t dx = -reach; dx <= reach; ++dx) {
                const Tile tile{job_.eye.x + dx, job_.eye.y + dy};
                if (dx * dx + dy * dy < (reach + 1) * (reach + 1) && job_.tiers->size.contains(tile) &&
                    !passes_ground(*job_.tiers, job_.eye, tile, job_.eye_256ths, job_.target_256ths)) {
                    job_.out->rows[Shadows::middle + dy] |= std::uint64_t{1} << (Shadows::middle + dx);
                }
            }
        }
    }

    const ShadowJob& job_;
    ShadowTable<Word>& table_;
    Quadrants<Word> hidden_{};
};

/// The columns that a map needs for vectors to read it.
ELEVATION_INLINE std::int32_t columns_for(std::int32_t reach) {
    return 2 * (reach < Quadrant<std::uint16_t>::side ? Quadrant<std::uint16_t>::side : Quadrant<std::uint32_t>::side);
}

template <template <class> class Lanes>
void cast(const ShadowJob& job) {
    if (job.reach < Quadrant<std::uint16_t>::side) {
        Caster<Lanes, std::uint16_t>{job, job.tables->narrow}.cast();
    } else {
        Caster<Lanes, std::uint32_t>{job, job.tables->wide}.cast();
    }
}

} // namespace shading

inline void run_scalar(const ShadowJob& job) { shading::cast<OneLane>(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
