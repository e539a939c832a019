#pragma once

// The parts of a step of erosion that follow the rivers. Cutting is implicit, from the mouths up (Braun and Willett,
// 2013), and the load settles on the way down (Davy and Lague, 2009).
//
// Hollows are filled only once. The pass that cuts also sets each sample's level just above that of the sample it
// drains to, if the ground is no higher. So the levels never have a pit, and the next step's ways, chosen on them, lead
// across every lake and find any lower pass that has opened.

#include <elevation/detail/erosion/erosion_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA::erosion {

struct Rivers {
    std::int32_t* order = nullptr;  ///< Each sample after its tributaries, with room for one more.
    std::uint8_t* on_rim = nullptr; ///< Non-zero where water may leave.
    float* room = nullptr;          ///< The depths of the lake that ends at a sample, summed. Zeros between steps.
    float sea_level = 0;
    float least_fall = 0; ///< Across a lake at height 0.

    /// A few of a float's steps.
    [[nodiscard]] ELEVATION_INLINE float least_fall_at(float height) const {
        return magnitude(height) * 0x1p-22F + least_fall;
    }

    /// Writes `order` and sums `flow`, from the counts in `spare`. A sample also waits for a sweep to reach it, which
    /// keeps the work near the sweep and in the cache. The queue takes no branch that the ground decides.
    void gather(const ErosionField field) const {
        constexpr std::int32_t sweep = 2048;
        std::int32_t* const queue = order;
        std::int32_t head = 0;
        std::int32_t tail = 0;
        const auto release = [&](std::int32_t at) {
            const float waiting = field.spare[at] - 1;
            field.spare[at] = waiting;
            queue[tail] = at;
            tail += same_bits<std::uint32_t>(waiting) << 1U == 0 ? 1 : 0;
        };
        for (std::int32_t first = 0; first < field.count; first += sweep) {
            for (std::int32_t at = first; at < smaller(first + sweep, field.count); ++at) {
                release(at);
            }
            while (head < tail) {
                const std::int32_t at = queue[head++];
                if (const auto way = static_cast<std::int32_t>(field.way[at]); way != 0) {
                    field.flow[at + way] += field.flow[at];
                    release(at + way);
                }
            }
        }
    }

    /// Cuts the share in `spare` of each fall, and leaves there the depth that it cut. An outlet sheds all that it has
    /// gained.
    void cut(const ErosionField field) const {
        const Rivers rivers = *this;
        for (std::int32_t i = field.count; i-- > 0;) {
            const std::int32_t at = rivers.order[i];
            const auto way = static_cast<std::int32_t>(field.way[at]);
            const float before = field.height[at];
            const float base = field.level[at + way];
            float after = smaller(before, base);
            if (way != 0) {
                after = before - (before - after) * field.spare[at];
                // Uneven, so that the ways across a lake wander too.
                const float fall = rivers.least_fall_at(base) * (5 - 4 * field.lure[at]);
                field.level[at] = larger(after, rivers.on_rim[at] != 0 ? rivers.sea_level : base + fall);
            }
            field.height[at] = after;
            field.spare[at] = before - after;
        }
    }

    /// Carries the loads in `spare` downstream, and returns the depth of what leaves. It uses up `order` and `flow`.
    ///
    /// A lake hands its load and its room on to its sill, which says what share of every depth fills. Laid along the
    /// ways instead, the load would build walls across the lake.
    [[nodiscard]] double carry(const ErosionField field, bool lakes_fill) const {
        const Rivers rivers = *this;
        std::int32_t lake_samples = 0;
        double left = 0;
        for (std::int32_t i = 0; i < field.count; ++i) {
            const std::int32_t at = rivers.order[i];
            const auto way = static_cast<std::int32_t>(field.way[at]);
            const float before = field.height[at];
            const float depth = field.level[at] - before;
            const float share = field.flow[at];
            const float behind = std::exchange(rivers.room[at], 0.0F);
            float load = field.spare[at];
            if (lakes_fill && way != 0 && depth > larger(load * share, 0.0F)) {
                rivers.room[at + way] += behind + depth * field.weight[at];
                field.spare[at + way] += load;
                rivers.order[lake_samples++] = at;
                continue;
            }
            if (behind > 0) {
                const float trapped = clamped(load, 0.0F, behind);
                field.flow[at] = trapped / behind;
                load -= trapped;
                left += trapped;
            }
            if (way == 0) {
                left += load;
                continue;
            }
            const float after = before + larger(load * share, 0.0F);
            field.height[at] = after;
            field.spare[at + way] += load - (after - before);
        }
        return left - fill_lakes(field, lake_samples);
    }

private:
    /// Takes the share in each sill's `flow` up its lake, which is at the start of `order`. Returns the depth laid.
    [[nodiscard]] double fill_lakes(const ErosionField field, std::int32_t lake_samples) const {
        double laid = 0;
        for (std::int32_t i = lake_samples; i-- > 0;) {
            const std::int32_t at = order[i];
            const float share = field.flow[at + static_cast<std::int32_t>(field.way[at])];
            const float before = field.height[at];
            const float after = before + (field.level[at] - before) * (field.weight[at] * share);
            field.flow[at] = share;
            field.height[at] = after;
            laid += after - before;
        }
        return laid;
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::erosion
