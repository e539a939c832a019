#pragma once

// Range never grows with a tile's level, so at each offset from a viewer the hidden levels are those from some bound
// up. Levels count from the viewer's floor, so viewers of one radius and one height above it share a stencil of these
// bounds, and a row of sight is then a subtraction and an addition. Sight blockers add a row of shadows to it.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/sight/shadow_kernel.hpp>
#include <elevation/detail/sight/sight_job.hpp>
#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/narrow.hpp>

namespace elevation::detail::inline ELEVATION_ISA::seeing {

/// For each offset from a viewer, 255 less its bound: the lowest level that it cannot see there, or 255 if it sees them
/// all. Rows start on cache lines, and have at least `margin` bounds of 0 on either side.
struct Stencil {
    static constexpr std::int32_t margin = 64;

    std::uint64_t key;
    const std::uint8_t* centre; ///< Null if the viewer sees too far for a stencil, or needs a true bound of 255.
    std::int32_t reach;
    std::int32_t stride;
    bool sees_every_level; ///< Whether any bound is 255.
};

/// The stencils of one call to `reveal`, each made when a viewer first needs it.
class Stencils {
public:
    /// `memory` holds `sight_stencil_bytes`.
    Stencils(std::uint8_t* memory, const SightOptions& options) : memory_(memory), options_(options) {}

    /// `level` is the viewer's, above its floor. The result lasts until the next call.
    ELEVATION_INLINE const Stencil& find(const Viewer& viewer, std::uint8_t level) {
        const std::uint64_t key =
            (static_cast<std::uint64_t>(viewer.radius_256ths) << 9U) + (viewer.flying ? 257U : level + 1U);
        std::size_t slot = home_of(key);
        while (slots_[slot].key != key) {
            if (slots_[slot].key == 0) {
                return add(key, slot, viewer, level);
            }
            slot = (slot + 1) % slot_count;
        }
        return slots_[slot];
    }

private:
    static constexpr std::size_t slot_count = 128;
    static constexpr std::int32_t longest_reach = 127;
    static constexpr std::size_t table_bytes = round_up(2 * longest_reach * longest_reach + 1, 64);

    static ELEVATION_INLINE std::size_t home_of(std::uint64_t key) {
        return static_cast<std::size_t>((key * 0x9E3779B97F4A7C15U) >> 57U);
    }

    ELEVATION_NOINLINE const Stencil& add(std::uint64_t key, std::size_t slot, const Viewer& viewer,
                                          std::uint8_t level) {
        const std::int32_t reach = sight_reach(viewer, level, options_);
        const bool fits = reach <= longest_reach && tabulate(viewer, level, reach);
        const std::int32_t side = fits ? 2 * reach + 1 : 0;
        const std::int32_t stride = round_up(side + Stencil::margin, 64);
        const std::size_t bytes = Size{stride, side}.area() + Stencil::margin;
        if (count_ == slot_count * 3 / 4 || used_ + bytes > sight_stencil_bytes) {
            std::memset(slots_, 0, sizeof slots_);
            count_ = 0;
            used_ = table_bytes;
            slot = home_of(key);
        }
        std::uint8_t* centre = nullptr;
        if (fits) {
            std::memset(memory_ + used_, 255, bytes);
            centre = memory_ + used_ + Stencil::margin + reach * stride + reach;
            draw(centre, reach, stride);
            used_ += bytes;
        }
        ++count_;
        return slots_[slot] = {key, centre, reach, stride, fits && memory_[0] == 0};
    }

    /// Writes the byte for each squared distance at the start of the memory. False if a bound is a true 255.
    bool tabulate(const Viewer& viewer, std::int32_t level, std::int32_t reach) {
        const std::int64_t least_range = sight_range(viewer, level - 255, options_);
        std::int64_t end = 2 * reach * reach + 1;
        for (std::int32_t bound = 0; end > 0; ++bound) {
            const std::int64_t range = sight_range(viewer, level - bound, options_);
            const std::int64_t seen = range < 0 ? 0 : smaller(range * range / (sight_unit * sight_unit) + 1, end);
            if (bound == 255 && seen < end) {
                return false;
            }
            std::memset(memory_ + seen, 255 - bound, static_cast<std::size_t>(end - seen));
            end = seen;
            if (range == least_range) {
                std::memset(memory_, 0, static_cast<std::size_t>(end));
                break;
            }
        }
        return true;
    }

    void draw(std::uint8_t* centre, std::int32_t reach, std::int32_t stride) const {
        for (std::int32_t dy = 0; dy <= reach; ++dy) {
            const std::uint8_t* const table = memory_ + dy * dy;
            std::uint8_t* const row = centre + dy * stride;
            for (std::int32_t dx = 0; dx <= reach; ++dx) {
                row[dx] = row[-dx] = table[dx * dx];
            }
        }
        for (std::int32_t dy = 1; dy <= reach; ++dy) {
            std::memcpy(centre - dy * stride - reach, centre + dy * stride - reach,
                        2 * static_cast<std::size_t>(reach) + 1);
        }
    }

    std::uint8_t* memory_;
    SightOptions options_;
    std::size_t used_ = table_bytes;
    std::size_t count_ = 0;
    Stencil slots_[slot_count]{};
};

using Bytes = WindowBatch<std::uint8_t>;
inline constexpr std::int32_t vector_width = window_lanes<std::uint8_t>;

/// With a bit's place in its first byte, a strip this wide fits a word.
inline constexpr std::int32_t widest_strip = 56;

/// What a strip must allow for. Each also does the work of those before it, more slowly.
enum class Needs : std::uint8_t { nothing, every_level, shadows };

/// Columns of the map under a stencil. Near the area's east end they start `early`, so that every load fits.
struct Strip {
    const std::uint8_t* levels;
    std::ptrdiff_t level_stride;
    const std::uint8_t* stencil;
    std::ptrdiff_t stencil_stride;
    Tile first;
    std::int32_t early;
    std::int32_t height;
    std::uint8_t floor;
    const std::uint64_t* shadows; ///< The first row's.
    std::int32_t dx;              ///< From the viewer to the first column.

    /// Each lane's top bit is the carry of level + 1 + the stencil's byte, and so says that the tile is hidden.
    template <Needs Need>
    [[nodiscard]] ELEVATION_INLINE Bytes hidden(std::ptrdiff_t row, std::int32_t column) const {
        const Bytes level = xsimd::ssub(load_window(levels + row * level_stride + column), Bytes{floor});
        const Bytes out_of_range = xsimd::avgr(Need == Needs::nothing ? level : smaller(level, Bytes{254}),
                                               load_window(stencil + row * stencil_stride + column));
        if constexpr (Need == Needs::shadows) {
            return out_of_range | bytes_of_bits(Shadows::starting_at(shadows[row], dx + column));
        } else {
            return out_of_range;
        }
    }
};

template <std::int32_t Width, Needs Need>
ELEVATION_INLINE void apply_stencil(const Strip strip, BitGrid visible) {
    static_assert(std::endian::native == std::endian::little);
    const std::int32_t dropped = Width > widest_strip ? strip.early : 0;
    const std::int32_t byte = smaller((strip.first.x + dropped) >> 3, (visible.words.width() - 1) * 8);
    const std::int32_t shift = strip.first.x + dropped - byte * 8;
    std::byte* const words = reinterpret_cast<std::byte*>(visible.words.row(strip.first.y)) + byte;
    const std::ptrdiff_t word_stride = visible.words.stride() * 8;
    ELEVATION_UNROLL(8)
    for (std::ptrdiff_t row = 0; row < strip.height; ++row) {
        std::uint64_t hidden = 0;
        for (std::int32_t column = 0; column < Width; column += vector_width) {
            hidden |= top_bits(strip.hidden<Need>(row, column)) << column;
        }
        std::uint64_t word = 0;
        std::memcpy(&word, words + row * word_stride, sizeof word);
        word |= (hidden ^ (UINT64_MAX >> (64 - Width))) >> dropped << shift;
        std::memcpy(words + row * word_stride, &word, sizeof word);
    }
}

template <std::int32_t Width, Needs Need>
ELEVATION_INLINE void apply_stencil(const Strip strip, Grid<std::uint8_t> visible) {
    for (std::int32_t row = 0; row < strip.height; ++row) {
        std::int8_t* const cells = reinterpret_cast<std::int8_t*>(visible.row(strip.first.y + row) + strip.first.x);
        for (std::int32_t column = 0; column < Width; column += vector_width) {
            const WindowBatch<std::int8_t> hidden = xsimd::bitwise_cast<std::int8_t>(strip.hidden<Need>(row, column));
            store_window(cells + column, xsimd::select(hidden < WindowBatch<std::int8_t>{0},
                                                       load_window(cells + column), WindowBatch<std::int8_t>{1}));
        }
    }
}

/// Applies a stencil in strips of `Width` columns. The area is at least that wide.
template <std::int32_t Width, Needs Need, class Visible>
ELEVATION_INLINE void apply_strips(const SightJob& job, Visible visible, const Stencil& stencil, Tile at,
                                   std::uint8_t floor, const Shadows* shadows = nullptr) {
    static constexpr std::uint8_t flat[64]{};
    const Grid<const std::uint8_t> level = job.tiers.level;
    const std::int32_t y = larger(at.y - stencil.reach, job.area.y0);
    const std::int32_t height = smaller(at.y + stencil.reach + 1, job.area.y1) - y;
    const std::int32_t end = height > 0 ? smaller(at.x + stencil.reach + 1, job.area.x1) : 0;
    for (std::int32_t next = larger(at.x - stencil.reach, job.area.x0); next < end;
         next += smaller(Width, widest_strip)) {
        const std::int32_t x = smaller(next, job.area.x1 - Width);
        apply_stencil<Width, Need>({level.empty() ? flat : level.row(y) + x,
                                    level.empty() ? 0 : level.stride(),
                                    stencil.centre + (y - at.y) * stencil.stride + (x - at.x),
                                    stencil.stride,
                                    {x, y},
                                    next - x,
                                    height,
                                    floor,
                                    Need == Needs::shadows ? shadows->rows + (Shadows::middle + y - at.y) : nullptr,
                                    x - at.x},
                                   visible);
    }
}

/// For a viewer on the ground of a map with sight blockers.
template <class Visible>
ELEVATION_NOINLINE void reveal_past_blockers(const SightJob& job, Visible visible, const Viewer& viewer,
                                             const Stencil& stencil, std::uint8_t floor) {
    if (stencil.reach > Shadows::longest_reach) {
        return job.tile_by_tile(job, viewer, job.tiers.level_at(viewer.tile) - floor);
    }
    if (!Rect::at(viewer.tile).grown(stencil.reach).clipped(job.area).empty()) {
        Shadows shadows;
        run_vector(shadow_job(job, viewer.tile, stencil.reach, shadows));
        apply_strips<vector_width, Needs::shadows>(job, visible, stencil, viewer.tile, floor, &shadows);
    }
}

/// The lowest level in an area that is at least a vector wide.
inline std::uint8_t lowest_in(Grid<const std::uint8_t> level) {
    Bytes lowest{255};
    for (std::int32_t y = 0; y < level.height(); ++y) {
        for (std::int32_t x = 0; x < level.width(); x += vector_width) {
            lowest = smaller(lowest, load_window(level.row(y) + smaller(x, level.width() - vector_width)));
        }
    }
    std::uint8_t each[Bytes::size];
    store_window(each, lowest);
    for (const std::uint8_t lane : each) {
        each[0] = smaller(each[0], lane);
    }
    return level.empty() ? 0 : each[0];
}

/// A `low_ground::LowerColumns`.
inline void lower_columns(Grid<const std::uint8_t> level, std::uint8_t* lowest) {
    constexpr std::int32_t together = 16;
    constexpr std::int32_t width = lanes<std::uint8_t>;
    if (level.width() < width || level.height() < together) {
        return low_ground::lower_columns(level, lowest);
    }
    for (std::int32_t y = 0; y < level.height(); y += together) {
        const std::uint8_t* const rows = level.row(smaller(y, level.height() - together));
        for (std::int32_t next = 0; next < level.width(); next += width) {
            const std::int32_t x = smaller(next, level.width() - width);
            Batch<std::uint8_t> least = load(lowest + x);
            ELEVATION_UNROLL(16)
            for (std::int32_t row = 0; row < together; ++row) {
                least = smaller(least, load(rows + row * level.stride() + x));
            }
            store(lowest + x, least);
        }
    }
}

template <class Visible>
void reveal_all(const SightJob& shared, const Visible visible) {
    constexpr std::int32_t narrow = vector_width;
    constexpr std::int32_t wide = 2 * narrow;
    const SightJob job = shared; // Stores of bytes could change the original, as far as the compiler knows.
    const Size area = job.area.size();
    // Knowing the lowest ground trims every stencil, which repays the search for it if the army is large enough.
    const bool trim = area.width >= narrow && area.area() / 512 < job.viewer_count;
    Stencils stencils{job.scratch, shared.options};
    FloorFinder floors{shared, trim ? lowest_in(job.tiers.level.window(job.area)) : std::uint8_t{0}, lower_columns};
    const std::int32_t narrow_reach = area.width < wide ? INT32_MAX : (narrow - 1) / 2;
    // All the work for a viewer waits on the level of its own tile, which on a large map is far from the core.
    constexpr std::size_t lead = 4;
    const std::size_t fetched = area.area() > Size{512, 512}.area() ? job.viewer_count : 0;
    for (std::size_t i = 0; i < job.viewer_count; ++i) {
        if (i + lead < fetched && job.tiers.level.contains(job.viewers[i + lead].tile)) {
            fetch_early(&job.tiers.level[job.viewers[i + lead].tile]);
        }
        const Viewer& viewer = job.viewers[i];
        if (!job.tiers.size.contains(viewer.tile)) {
            continue;
        }
        const std::uint8_t level = job.tiers.level_at(viewer.tile);
        const auto drop = static_cast<std::uint8_t>(floors.drop_for(viewer, level));
        const auto floor = static_cast<std::uint8_t>(level - drop);
        const Stencil& stencil = stencils.find(viewer, drop);
        if (stencil.centre == nullptr || area.width < narrow) {
            job.tile_by_tile(shared, viewer, drop);
        } else if (job.tables != nullptr && !viewer.flying) {
            reveal_past_blockers(shared, visible, viewer, stencil, floor);
        } else if (stencil.sees_every_level) {
            apply_strips<narrow, Needs::every_level>(job, visible, stencil, viewer.tile, floor);
        } else if (stencil.reach > narrow_reach) {
            apply_strips<wide, Needs::nothing>(job, visible, stencil, viewer.tile, floor);
        } else {
            apply_strips<narrow, Needs::nothing>(job, visible, stencil, viewer.tile, floor);
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::seeing

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const SightJob& job) {
    job.bytes.empty() ? seeing::reveal_all(job, job.bits) : seeing::reveal_all(job, job.bytes);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(SightJob);
