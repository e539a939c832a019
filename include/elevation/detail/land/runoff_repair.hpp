#pragma once

// An edit that only turns water aside changes nothing below the place where the old and the new way meet. So sums are
// redone a stretch of river at a time, each longer than the last, and only while they come out different. A sample
// always adds its tributaries in one order, so this ends with the very bits that starting afresh would give.

#include <elevation/detail/drainage/downstream.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

class RunoffRepair {
public:
    /// `marks` are all 0, and are left so. `directions` go round in no circle.
    RunoffRepair(Grid<const std::uint8_t> directions, Grid<std::uint8_t> marks, Scratch& scratch)
        : directions_(directions), waiting_(marks), members_(scratch, directions.size().area()),
          spills_(scratch, directions.size().area()) {}

    void include(Tile at) { include(at, 1); }

    /// Calls `redo(sample)`, which returns whether its sums have changed, for what was included and as far downstream
    /// as they do. A sample may be redone more than once.
    template <class Redo>
    void run(const Redo& redo) {
        for (std::size_t stretch = 8; !members_.empty(); stretch = smaller(2 * stretch, SIZE_MAX / 2)) {
            redo_members(redo);
            members_.clear();
            while (!spills_.empty()) {
                include(spills_.pop(), stretch);
            }
        }
    }

private:
    /// Takes in `length` samples from `first` downstream, or as many as lead to a member.
    void include(Tile first, std::size_t length) {
        for (std::optional<Tile> at = first; at && waiting_[*at] == 0 && directions_[*at] != flow_missing;) {
            waiting_[*at] = 1;
            members_.push(*at);
            at = --length == 0 ? std::nullopt : receiver_of(directions_, *at);
        }
    }

    /// Each comes after its tributaries.
    template <class Redo>
    void redo_members(const Redo& redo) {
        for (const Spot spot : members_.spots()) {
            if (const std::optional<Tile> next = receiver_of(directions_, spot.tile()); next && waiting_[*next] != 0) {
                ++waiting_[*next];
            }
        }
        for (const Spot spot : members_.spots()) {
            for (std::optional<Tile> at = spot.tile(); at && waiting_[*at] == 1;) {
                waiting_[*at] = 0;
                const bool changed = redo(*at);
                at = receiver_of(directions_, *at);
                if (at && waiting_[*at] != 0) {
                    --waiting_[*at];
                } else if (at && changed) {
                    spills_.push(*at);
                }
            }
        }
    }

    Grid<const std::uint8_t> directions_;
    Grid<std::uint8_t> waiting_; ///< For members, one more than the tributaries that are members and not yet redone.
    SampleList members_;
    SampleList spills_; ///< Samples beyond the members, whose tributary has changed.
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
