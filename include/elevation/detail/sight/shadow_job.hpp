#pragma once

// Which lines from a viewer cross a tile depends only on the tile's offset. So each offset has a mask of the tiles
// behind it, which in one quadrant is a vector of bits, and all that blockers hide is the OR of the masks along their
// outline. A tile whose centre is hidden may still cast a shadow, so none of the outline is skipped.
//
// Ground hides a tile only if the line to it is low enough where it crosses. A rising line is lowest where it enters
// the ground, and that is a share (2x − 1) / 2X or (2y − 1) / 2Y of its way to (X, Y), whichever is larger. So for
// ground of one level and targets of another, those hidden are the mask within a rectangle. A falling line is the same
// where it leaves. Each pair of levels in reach takes one pass.

#include <elevation/detail/sight/quadrants.hpp>
#include <elevation/detail/sight/shadow_masks.hpp>
#include <elevation/detail/sight/sight_lines.hpp>

namespace elevation::detail {

/// Finds what `passes_blockers` hides from a viewer on the map, and what `passes_ground` does if `ground_hides`.
struct ShadowJob {
    const Tiers* tiers; ///< With levels, if `ground_hides`.
    Tile eye;
    std::int32_t reach; ///< Up to `Shadows::longest_reach`. Short of that, nothing a whole tile farther is asked about.
    bool ground_hides;
    std::int32_t eye_256ths;
    std::int32_t target_256ths;
    ShadowTables* tables;
    Shadows* out;
    void (*scalar)(const ShadowJob&); ///< For a map that is narrower than the vectors.

    static constexpr bool is_narrow = true;
};

inline namespace ELEVATION_ISA {
namespace shading {

/// How the lines to some targets lie against something solid.
enum class Lines : std::uint8_t { under, rising, falling };

/// Casts one viewer's shadows. `Lanes` is `WindowLane` or `WindowLanes`.
template <template <class> class Lanes, class Word>
class Caster {
public:
    ELEVATION_INLINE Caster(const ShadowJob& job, ShadowTable<Word>& table) : job_(job), table_(table) {}

    ELEVATION_INLINE void cast() {
        hidden_.clear();
        if (!job_.tiers->sight_blockers.empty()) {
            cast_blockers();
        }
        const bool done = !job_.ground_hides || cast_ground();
        hidden_.write(job_.reach, *job_.out);
        if (!done) {
            trace_ground();
        }
    }

private:
    using Tiles = Quadrants<Lanes, Word>;
    using Bytes = Lanes<std::uint8_t>;
    using Rows = Lanes<Word>;
    using Value = typename Rows::Value;

    static constexpr std::int32_t side = quadrant_side<Word>;
    static constexpr std::int32_t vectors = side / Rows::count;
    static constexpr std::uint64_t every_byte = UINT64_MAX >> (64 - Bytes::count);

    /// The quadrants that share a loop. It ends when the longest does, and so is mispredicted once for them all.
    static constexpr std::int32_t together = vectors <= 2 ? 4 : (vectors <= 4 ? 2 : 1);

    /// With more levels than this in reach, a line to each tile is faster than a pass for each pair.
    static constexpr std::int32_t most_levels = 16;

    /// The part of a solid that can be the first thing that a line meets, or the last.
    struct Outline {
        Tiles tiles;
        Tiles corners;
    };

    /// The tiles in reach, level by level.
    struct Terraces {
        Tiles tiles[most_levels];
        std::uint8_t levels[most_levels];
        std::uint8_t downward[most_levels]; ///< Their places, from the highest.
        std::int32_t count;
    };

    /// Adds the shadows of one band's places, in the quadrants from `first` on, to those of `sum`.
    template <Lines Kind, bool Corners>
    ELEVATION_INLINE void add_band(const Tiles& places, std::int32_t first, std::int32_t index,
                                   const std::uint64_t* wanted, const Crossings<Word>* crossings, Value* sum) const {
        ShadowBand<Word>& band = Corners ? table_.corners[index] : table_.tiles[index];
        std::uint64_t bits[4]{};
        for (std::int32_t i = 0; i < together; ++i) {
            bits[i] = places.band(first + i, index) & wanted[i];
        }
        if (const std::uint64_t missing = (bits[0] | bits[1] | bits[2] | bits[3]) & ~band.drawn; missing != 0) {
            draw_masks(missing, index, Corners, band);
        }
        for (std::uint64_t& quadrant : bits) {
            quadrant &= band.casting;
        }
        // A rising line meets a tile at its near borders. Every other meeting is at the far ones.
        constexpr std::int32_t far_side = Kind == Lines::rising && !Corners ? 0 : 1;
        while ((bits[0] | bits[1] | bits[2] | bits[3]) != 0) {
            for (std::int32_t i = 0; i < together; ++i) {
                const auto bit = static_cast<std::size_t>(std::countr_zero(bits[i]));
                bits[i] &= bits[i] - 1;
                for (std::int32_t part = 0; part < vectors; ++part) {
                    Value mask = Rows::load(band.masks[bit] + part * Rows::count);
                    if constexpr (Kind != Lines::under) {
                        const Value columns = Rows::all((crossings->columns + far_side)[bit % side]);
                        const Value rows = Rows::load((crossings->rows + index * (64 / side) + far_side)[bit / side] +
                                                      part * Rows::count);
                        mask = static_cast<Value>(Kind == Lines::rising ? mask & columns & rows
                                                                        : mask & ~(columns | rows));
                    }
                    sum[i * vectors + part] = static_cast<Value>(sum[i * vectors + part] | mask);
                }
            }
        }
    }

    /// Hides those of `targets` that lie behind an outline, or all that do if it is null.
    template <Lines Kind>
    void hide(const Tiles* targets, const Outline& outline, const Crossings<Word>* crossings) {
        // What lies farther off than this is met too late to stop a rising line.
        const std::int32_t extent = Kind == Lines::rising ? crossings->crossed : job_.reach + 1;
        const std::uint64_t columns = ((std::uint64_t{1} << extent) - 1) * (UINT64_MAX / static_cast<Word>(UINT32_MAX));
        Tiles open;
        if (targets != nullptr) {
            open.assign_difference(*targets, hidden_);
        }
        for (std::int32_t first = 0; first < 4; first += together) {
            std::uint64_t wanted[4]{};
            for (std::int32_t i = 0; i < together; ++i) {
                wanted[i] = targets != nullptr && open.is_empty(first + i) ? 0 : columns;
            }
            if ((wanted[0] | wanted[1] | wanted[2] | wanted[3]) == 0) {
                continue;
            }
            Value sum[static_cast<std::size_t>(together * vectors)];
            for (Value& part : sum) {
                part = Rows::all(0);
            }
            for (std::int32_t index = 0; index * (64 / side) < extent; ++index) {
                add_band<Kind, false>(outline.tiles, first, index, wanted, crossings, sum);
                add_band<Kind, true>(outline.corners, first, index, wanted, crossings, sum);
            }
            for (std::int32_t part = 0; part < together * vectors; ++part) {
                const std::int32_t row = first * side + part * Rows::count;
                hidden_.set(row, hidden_.at(row) | (sum[part] & (targets != nullptr ? open.at(row) : Rows::all(-1))));
            }
        }
    }

    void cast_blockers() {
        const Grid<const std::uint8_t> blockers = job_.tiers->sight_blockers;
        const Grid<const std::uint8_t> level = job_.tiers->level;
        const std::uint8_t own = job_.tiers->level_at(job_.eye);
        Tiles solid;
        solid.read(job_.tiers->size, job_.eye, job_.reach, false, [&](std::int32_t x, std::int32_t y) {
            const std::uint64_t clear = Bytes::bits(Bytes::load(blockers.row(y) + x) == Bytes::all(0));
            if (own == 0) {
                return every_byte & ~clear;
            }
            const typename Bytes::Value levels = Bytes::load(level.row(y) + x);
            return Bytes::bits(Bytes::higher(levels, Bytes::all(own)) == levels) & ~clear;
        });
        Outline outline;
        solid.find_front(solid, outline.tiles, outline.corners);
        hide<Lines::under>(nullptr, outline, nullptr);
    }

    /// False if there are too many.
    bool find_terraces(const Tiles& in_reach, Terraces& terraces) const {
        const Grid<const std::uint8_t> level = job_.tiers->level;
        Tiles left;
        terraces.count = 0;
        for (Tile tile = job_.eye; tile.x >= 0; tile = left.any_tile(job_.eye)) {
            if (terraces.count == most_levels) {
                return false;
            }
            const std::int32_t added = terraces.count++;
            const std::uint8_t wanted = terraces.levels[added] = level[tile];
            terraces.tiles[added].read(job_.tiers->size, job_.eye, job_.reach, true,
                                       [&](std::int32_t x, std::int32_t y) {
                                           return Bytes::bits(Bytes::load(level.row(y) + x) == Bytes::all(wanted));
                                       });
            left.assign_difference(added == 0 ? in_reach : left, terraces.tiles[added]);
            std::int32_t rank = added;
            for (; rank > 0 && terraces.levels[terraces.downward[rank - 1]] < wanted; --rank) {
                terraces.downward[rank] = terraces.downward[rank - 1];
            }
            terraces.downward[rank] = static_cast<std::uint8_t>(added);
        }
        return true;
    }

    /// In 1/256 level.
    [[nodiscard]] ELEVATION_INLINE std::int32_t above_eye(std::uint8_t level) const {
        return 256 * (level - job_.tiers->level[job_.eye]) - job_.eye_256ths;
    }

    /// Hides what ground with this outline does, whose top is `height` above the eye.
    void hide_behind(const Outline& outline, std::int32_t height, const Terraces& terraces) {
        Tiles wholly;
        wholly.clear();
        Crossings<Word> crossings;
        for (std::int32_t i = 0; i < terraces.count; ++i) {
            const std::int32_t climb = above_eye(terraces.levels[i]) + job_.target_256ths;
            if (height > 0 && climb <= height) {
                wholly.add(terraces.tiles[i]);
            } else if (height > 0) {
                crossings.measure(height, climb, job_.reach);
                hide<Lines::rising>(&terraces.tiles[i], outline, &crossings);
            } else if (climb < height) {
                crossings.measure(height, climb, job_.reach);
                hide<Lines::falling>(&terraces.tiles[i], outline, &crossings);
            }
        }
        if (height > 0) {
            hide<Lines::under>(&wholly, outline, nullptr);
        }
    }

    /// False, with nothing done, if there are too many levels.
    bool cast_ground() {
        Tiles in_reach;
        in_reach.read(job_.tiers->size, job_.eye, job_.reach, true,
                      [](std::int32_t, std::int32_t) { return every_byte; });
        Terraces terraces;
        if (!find_terraces(in_reach, terraces)) {
            return false;
        }
        // The lowest ground hides nothing. In the outline of all that is as high as a terrace, the tiles that are
        // higher have been dealt with already.
        Tiles solid;
        solid.clear();
        for (std::int32_t rank = 0; rank < terraces.count - 1; ++rank) {
            const Tiles& terrace = terraces.tiles[terraces.downward[rank]];
            const std::int32_t height = above_eye(terraces.levels[terraces.downward[rank]]);
            solid.add(terrace);
            Outline outline;
            height > 0 ? solid.find_front(terrace, outline.tiles, outline.corners)
                       : solid.find_back(terrace, in_reach, outline.tiles, outline.corners);
            hide_behind(outline, height, terraces);
        }
        return true;
    }

    ELEVATION_NOINLINE void trace_ground() const {
        const std::int32_t reach = job_.reach;
        // The longest reach also stands for any longer one, which takes in the corners of its square.
        const std::int32_t beyond = reach == Shadows::longest_reach ? INT32_MAX : (reach + 1) * (reach + 1);
        for (std::int32_t dy = -reach; dy <= reach; ++dy) {
            for (std::int32_t dx = -reach; dx <= reach; ++dx) {
                const Tile tile{job_.eye.x + dx, job_.eye.y + dy};
                if (dx * dx + dy * dy < beyond && job_.tiers->size.contains(tile) &&
                    !passes_ground(*job_.tiers, job_.eye, tile, job_.eye_256ths, job_.target_256ths)) {
                    job_.out->rows[Shadows::middle + dy] |= std::uint64_t{1} << (Shadows::middle + dx);
                }
            }
        }
    }

    const ShadowJob& job_;
    ShadowTable<Word>& table_;
    Tiles hidden_;
};

/// The columns that a map needs for vectors to read it.
ELEVATION_INLINE std::int32_t columns_for(std::int32_t reach) {
    return 2 * (reach < quadrant_side<std::uint16_t> ? quadrant_side<std::uint16_t> : quadrant_side<std::uint32_t>);
}

} // namespace shading

/// The wide table serves every reach. Only vectors gain enough from the narrow one to repay compiling it.
inline void run_scalar(const ShadowJob& job) {
    shading::Caster<shading::WindowLane, std::uint32_t>{job, job.tables->wide}.cast();
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
