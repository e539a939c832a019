#pragma once

// Where a route may end: at a goal, or failing that, as near to one as can be.

#include <elevation/detail/path/places.hpp>
#include <elevation/move/path.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline constexpr std::uint64_t no_gap = UINT64_MAX;

/// How far a place is from a goal: twice the squared distance in tiles, and 1 more on another floor.
[[nodiscard]] ELEVATION_INLINE std::uint64_t gap_between(Place place, const Goal& goal) {
    const std::int64_t dx = place.tile.x - clamped(place.tile.x, goal.area.x0, goal.area.x1 - 1);
    const std::int64_t dy = place.tile.y - clamped(place.tile.y, goal.area.y0, goal.area.y1 - 1);
    return 2 * static_cast<std::uint64_t>(dx * dx + dy * dy) + (place.deck == goal.deck ? 0 : 1);
}

[[nodiscard]] inline std::uint64_t least_gap(Place place, std::span<const PathTarget> targets) {
    std::uint64_t least = no_gap;
    for (const PathTarget& target : targets) {
        least = smaller(least, gap_between(place, target.goal));
    }
    return least;
}

/// Finds the ends of routes from one start.
class Ends {
public:
    Ends(const Mover& mover, Place start, const PathOptions& options)
        : mover_(mover), start_(start), start_number_(mover.number_of(start)), landmarks_(options.landmarks),
          regions_(mover.links == nullptr || mover.links->all().empty() ? options.regions : nullptr) {}

    /// The least gap of a place that may be reachable, if that is `most` or less. It looks in ever wider margins.
    [[nodiscard]] std::uint64_t least_hopeful_gap(std::span<const PathTarget> targets, std::uint64_t most) const {
        std::uint64_t least = least_gap(start_, targets);
        for (std::int64_t margin = 0; least != 0; margin = 2 * margin + 1) {
            for (const PathTarget& target : targets) {
                for_each_place(mover_, target.goal.area.grown(saturate_int32(margin)), [&](Place place) {
                    const std::uint64_t gap = gap_between(place, target.goal);
                    if (gap < least && mover_.can_stand(place) && may_reach(place)) {
                        least = gap;
                    }
                    return least != 0;
                });
            }
            if (smaller(least, most) / 2 < static_cast<std::uint64_t>((margin + 1) * (margin + 1))) {
                break;
            }
        }
        return least <= most ? least : no_gap;
    }

    /// Aims a target at the places with just this gap. Its `ends` owe nothing to an index, so neither does the route.
    void aim(PathTarget& target, std::uint64_t gap) const {
        std::int64_t margin = 0;
        while (static_cast<std::uint64_t>(margin * margin) < gap / 2) {
            margin += 1 + margin / 4;
        }
        const bool is_exact = gap == 0;
        const bool has_floor = target.goal.deck < mover_.floor_count();
        target.ends =
            is_exact && has_floor ? target.goal.area.clipped(mover_.floor_of(target.goal.deck).area()) : Rect{};
        target.has_costs = false;
        if (is_exact && (landmarks_ == nullptr || target.ends.size().area() > widest_with_landmarks)) {
            return;
        }
        for_each_place(mover_, target.goal.area.grown(saturate_int32(margin)), [&](Place place) {
            if (gap_between(place, target.goal) == gap && mover_.can_stand(place)) {
                target.ends = target.ends.joined(Rect::at(place.tile));
                if (landmarks_ != nullptr && !landmarks_->rules_out(start_number_, mover_.number_of(place))) {
                    add_costs(target, costs_of(*landmarks_)[mover_.number_of(place)]);
                }
            }
            return true;
        });
    }

private:
    /// Reading the costs of a goal with more tiles would take longer than a short trip does.
    static constexpr std::size_t widest_with_landmarks = 4096;

    [[nodiscard]] bool may_reach(Place place) const {
        if (regions_ != nullptr && start_.deck == 0) {
            return place.deck == 0 && regions_->can_reach(start_.tile, place.tile);
        }
        return landmarks_ == nullptr || !landmarks_->rules_out(start_number_, mover_.number_of(place));
    }

    static void add_costs(PathTarget& target, const LandmarkCosts& costs) {
        for (std::size_t i = 0; i < 2 * LandmarkCosts::landmarks; ++i) {
            target.costs.of[i] = target.has_costs ? smaller(target.costs.of[i], costs.of[i]) : costs.of[i];
        }
        target.has_costs = true;
    }

    const Mover& mover_;
    Place start_;
    std::uint32_t start_number_;
    const Landmarks* landmarks_;
    const Regions* regions_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
