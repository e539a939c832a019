#pragma once

// The stencils of one call to `reveal`, each made when a viewer first needs it.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/sight/sight_job.hpp>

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

class Stencils {
public:
    /// `memory` holds `sight_stencil_bytes`. No tile to be revealed is below `lowest_level`.
    Stencils(std::uint8_t* memory, const SightOptions& options, std::uint8_t lowest_level)
        : memory_(memory), options_(options), lowest_level_(lowest_level) {}

    /// The result lasts until the next call.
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
        const std::int32_t reach = sight_reach(viewer, larger(level - lowest_level_, 0), options_);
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
    std::uint8_t lowest_level_;
    std::size_t used_ = table_bytes;
    std::size_t count_ = 0;
    Stencil slots_[slot_count]{};
};

} // namespace elevation::detail::inline ELEVATION_ISA::seeing
