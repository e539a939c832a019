#pragma once

// The tiles under one falling ray. Its clock is its drop below the map's ceiling, in the steps that `headroom` counts,
// so one comparison of whole numbers tells whether it clears a tile.

#include <elevation/detail/shape/pick_tables.hpp>
#include <elevation/detail/simd/narrow.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// A mark is a number of steps in fixed point, with a column or row in its lowest 16 bits.
class FallTrack {
public:
    /// The ray is at `start` when its height is `top`, and drops by `pace` over each column and each row. `rim` is
    /// where the area ends ahead of it.
    ELEVATION_INLINE FallTrack(const PickTables& tables, Duo start, double top, Duo pace, DuoMask backward, Duo rim)
        : headroom_(tables.headroom.row(0)), width_(tables.headroom.stride()),
          drop_a_mark_(tables.scale.step / marks_a_step) {
        const double marks_a_drop = tables.scale.per_step * marks_a_step;
        const Duo marks = pace * marks_a_drop;
        const Duo at_start{bias + (tables.scale.ceiling - top) * marks_a_drop};
        const Duo cell = xsimd::floor(start);
        const Duo way = xsimd::abs((xsimd::select(backward, Duo{0}, Duo{1}) - start) + cell);
        const Marks next = marks_of(xsimd::fma(way, marks, at_start)) | (bits_of(cell + bias) & Marks{tile_bits});
        const Marks one_on = xsimd::select(xsimd::batch_bool_cast<std::int64_t>(backward), Marks{-1}, Marks{1});
        const Marks stride = marks_of(marks + bias) + one_on;
        const Duo ends = xsimd::fma(xsimd::abs(rim - start), marks, at_start);
        next_x_ = next.first();
        next_y_ = xsimd::zip_hi(next, next).first();
        stride_x_ = stride.first();
        stride_y_ = xsimd::zip_hi(stride, stride).first();
        start_ = marks_of(at_start).first();
        end_ = marks_of(smaller(ends, swapped(ends))).first() - most_lost;
    }

    [[nodiscard]] ELEVATION_INLINE Tile tile() const {
        return {static_cast<std::int32_t>(next_x_ & tile_bits), static_cast<std::int32_t>(next_y_ & tile_bits)};
    }

    /// Of the tile, in the index's own grids.
    [[nodiscard]] ELEVATION_INLINE std::int64_t offset() const {
        return (next_y_ & tile_bits) * width_ + (next_x_ & tile_bits);
    }

    [[nodiscard]] ELEVATION_INLINE bool clears_tile() const { return leave() >> step_shift < headroom_[offset()]; }
    [[nodiscard]] ELEVATION_INLINE bool may_lack_corner() const { return headroom_[offset()] == 0; }
    [[nodiscard]] ELEVATION_INLINE bool is_at_last() const { return leave() >= end_; }
    [[nodiscard]] ELEVATION_INLINE bool came_by_x() const { return next_x_ - stride_x_ > next_y_ - stride_y_; }

    /// How far below its start the ray comes into the tile, and leaves it.
    [[nodiscard]] ELEVATION_INLINE Duo drops() const {
        const std::int64_t enter = larger(larger(next_x_ - stride_x_, next_y_ - stride_y_), start_);
        return Duo{static_cast<double>(enter - start_), static_cast<double>(leave() - start_)} * drop_a_mark_;
    }

    /// Masks keep the choice of axis from becoming a branch, which no CPU could predict.
    ELEVATION_INLINE void step() {
        const std::int64_t by_x = (next_x_ - next_y_) >> 63;
        next_x_ += stride_x_ & by_x;
        next_y_ += stride_y_ & ~by_x;
    }

    /// Stops at a tile that the ray may touch, or at its last.
    ELEVATION_INLINE void skip_clear_tiles() {
        for (; clears_tile(); step()) {
            if (is_at_last()) [[unlikely]] {
                return;
            }
        }
    }

private:
    using Marks = xsimd::batch<std::int64_t, NarrowArch>;

    static constexpr int step_shift = 42;
    static constexpr auto marks_a_step = static_cast<double>(std::int64_t{1} << step_shift);
    static constexpr std::int64_t tile_bits = 0xFFFF;
    static_assert(max_side <= tile_bits);

    /// More than a ray's marks can be out by, for the low bits that they give up, before it is below the map.
    static constexpr std::int64_t most_lost = tile_bits << 10;

    /// Added to a number, it leaves the nearest whole one in a double's low bits.
    static constexpr double bias = 0x1p52;

    [[nodiscard]] static ELEVATION_INLINE Marks bits_of(Duo values) {
        return xsimd::bitwise_cast<std::int64_t>(values);
    }

    /// 512 steps are so far below every tile that any drop beyond them means the same.
    [[nodiscard]] static ELEVATION_INLINE Marks marks_of(Duo biased) {
        constexpr std::int64_t fraction_bits = (std::int64_t{1} << 52) - 1;
        return bits_of(smaller(biased, Duo{bias + 512 * marks_a_step})) & Marks{fraction_bits - tile_bits};
    }

    [[nodiscard]] ELEVATION_INLINE std::int64_t leave() const { return smaller(next_x_, next_y_); }

    const std::uint8_t* headroom_;
    std::int64_t width_;
    double drop_a_mark_;
    std::int64_t next_x_; ///< Where the ray leaves its column, and which that is.
    std::int64_t next_y_;
    std::int64_t stride_x_; ///< What one more adds to both.
    std::int64_t stride_y_;
    std::int64_t start_;
    std::int64_t end_; ///< Just before it leaves the area.
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
