#pragma once

// Which samples a brush's confines let it move. The answer depends only on a sample's place on the brush's map, so a
// world's pages agree with one large grid.

#include <elevation/core/samples.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/edit/brush.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

class Fence {
public:
    /// `confines` is sound. A corner is open if the four tiles around it are inside.
    Fence(const Confines& confines, Placement placement)
        : outline_(confines.outline), tiles_(confines.area.clipped({-beyond, -beyond, beyond, beyond})),
          rim_(placement == Placement::corners ? 1 : 0) {
        Rect spanned{beyond, beyond, -beyond, -beyond};
        for (const Point2 point : outline_) {
            const Tile tile = tile_at(point);
            spanned = {smaller(spanned.x0, tile.x), smaller(spanned.y0, tile.y), larger(spanned.x1, tile.x + 1),
                       larger(spanned.y1, tile.y + 1)};
        }
        tiles_ = outline_.empty() ? tiles_ : tiles_.clipped(spanned);
    }

    /// Every open sample is in here. Without an outline, every sample in here is open.
    [[nodiscard]] Rect bounds() const { return {tiles_.x0 + rim_, tiles_.y0 + rim_, tiles_.x1, tiles_.y1}; }

    [[nodiscard]] bool is_open(Tile sample) const { return (open_from(sample) & 1U) != 0; }

    /// Calls `visit(y, x0, x1)` for runs that cover the samples of `box` which are open, or else those which are not.
    template <class Visit>
    void for_each_run(Rect box, bool open, const Visit& visit) const {
        for (std::int32_t y = box.y0; y < box.y1; ++y) {
            for (std::int32_t x = box.x0; x < box.x1; x += 63) {
                std::uint64_t bits =
                    (open ? open_from({x, y}) : ~open_from({x, y})) & ~bits_from(smaller(box.x1 - x, 63));
                while (bits != 0) {
                    const std::int32_t first = std::countr_zero(bits);
                    const std::int32_t end = first + std::countr_one(bits >> first);
                    visit(y, x + first, x + end);
                    bits &= bits_from(end);
                }
            }
        }
    }

private:
    static constexpr std::int32_t beyond = 1 << 30; ///< Past any brush and any outline.

    [[nodiscard]] static std::uint64_t bits_from(std::int64_t first) {
        return first >= 64 ? 0 : UINT64_MAX << larger<std::int64_t>(first, 0);
    }

    /// A bit for each of 64 tiles eastward from `first` that is inside.
    [[nodiscard]] std::uint64_t inside_from(Tile first) const {
        if (first.y < tiles_.y0 || first.y >= tiles_.y1) {
            return 0;
        }
        const std::int64_t west = first.x;
        const double middle = first.y + 0.5;
        std::uint64_t enclosed = outline_.empty() ? UINT64_MAX : 0;
        Point2 previous = outline_.empty() ? Point2{} : outline_.back();
        for (const Point2 point : outline_) {
            if ((previous.y > middle) != (point.y > middle)) {
                // Always from its south end, so that two lots which share a side share no tile.
                const Point2 south = point.y > middle ? previous : point;
                const Point2 north = point.y > middle ? point : previous;
                const double crossing = south.x + (north.x - south.x) * (middle - south.y) / (north.y - south.y);
                enclosed ^= bits_from(-std::int64_t{tile_at({0.5 - crossing, 0}).x} - west);
            }
            previous = point;
        }
        return enclosed & bits_from(tiles_.x0 - west) & ~bits_from(tiles_.x1 - west);
    }

    /// Likewise for 63 samples.
    [[nodiscard]] std::uint64_t open_from(Tile first) const {
        if (rim_ == 0) {
            return inside_from(first);
        }
        const std::uint64_t both_rows = inside_from({first.x - 1, first.y - 1}) & inside_from({first.x - 1, first.y});
        return both_rows & both_rows >> 1U;
    }

    std::span<const Point2> outline_;
    Rect tiles_;
    std::int32_t rim_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
