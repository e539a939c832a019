#pragma once

// Steepest descent, with flats resolved after Barnes, Lehman and Mulla (2014). A flat is given a slope of its own:
// twice the steps to its nearest way out, less the steps from its nearest bank. That always falls towards a way out,
// and gathers the water along the middle.

#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/survey/drainage.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// A sea level as samples are compared with it. With no sea, it is below them all.
[[nodiscard]] inline float sea_threshold(std::optional<double> sea_level) {
    return sea_level ? static_cast<float>(*sea_level) : std::numeric_limits<float>::lowest();
}

class FlowRouter {
public:
    FlowRouter(Grid<const float> filled, float sea_level, Grid<std::uint8_t> directions, Scratch& scratch)
        : filled_(filled), sea_level_(sea_level), directions_(directions), flats_(scratch, filled.size().area()),
          queue_(scratch, filled.size().area()), steps_(scratch.take_grid<Steps>(filled.size())),
          ways_(scratch.take<std::uint8_t>(filled.size().area())) {}

    /// Routes `area` and the whole of every flat that reaches into it, and returns the samples that it wrote.
    /// If `before` is present, each sample that is written leaves its old direction there.
    Rect route(Rect area, Grid<std::uint8_t> before = {}) {
        for_samples(before.empty() ? Rect{} : area, [&](Tile at) { before[at] = directions_[at]; });
        for_samples(area, [&](Tile at) {
            directions_[at] = steepest_descent(at);
            if (directions_[at] == level_ground) {
                flats_.push(at);
            }
        });
        const Rect written = area == Rect::of(filled_.size()) ? area : gather_flats_beyond(area, before);
        count_steps();
        for (std::size_t i = 0; i < flats_.size(); ++i) {
            ways_[i] = way_across(flats_[i]);
        }
        for (std::size_t i = 0; i < flats_.size(); ++i) {
            directions_[flats_[i]] = ways_[i];
        }
        return written;
    }

    /// The samples of the flats that `route` wrote.
    [[nodiscard]] std::span<const Spot> flats() const { return flats_.spots(); }

private:
    /// Stands in `directions_` for a sample of a flat, until all are resolved.
    static constexpr std::uint8_t level_ground = 9;

    /// From 1; 0 where there is no such thing to count from.
    struct Steps {
        std::int32_t to_exit;
        std::int32_t from_bank;
    };

    [[nodiscard]] std::uint8_t steepest_descent(Tile at) const {
        const float height = filled_[at];
        if (is_missing(height) || height <= sea_level_) {
            return is_missing(height) ? flow_missing : flow_outlet;
        }
        bool on_rim = is_on_border(filled_.size(), at);
        double steepest = 0;
        std::uint8_t way = level_ground;
        for_neighbours(filled_.size(), at, [&](Tile next, Direction direction) {
            const bool gap = is_missing(filled_[next]);
            const double fall = (double{height} - filled_[next]) * (is_diagonal(direction) ? 0.7071067811865476 : 1.0);
            const double drop = gap ? 0 : fall;
            on_rim |= gap;
            way = drop > steepest ? static_cast<std::uint8_t>(direction) : way;
            steepest = larger(steepest, drop);
        });
        return way == level_ground && on_rim ? flow_outlet : way;
    }

    Rect gather_flats_beyond(Rect area, Grid<std::uint8_t> before) {
        Rect written = area;
        for (std::size_t i = 0; i < flats_.size(); ++i) {
            const float height = filled_[flats_[i]];
            for_inner_neighbours(flats_[i], [&](Tile next, Direction) {
                if (directions_[next] != level_ground && filled_[next] == height && !area.contains(next) &&
                    steepest_descent(next) == level_ground) {
                    if (!before.empty()) {
                        before[next] = directions_[next];
                    }
                    directions_[next] = level_ground;
                    flats_.push(next);
                    written = written.joined(Rect::at(next));
                }
            });
        }
        return written;
    }

    void count_steps() {
        for (const Spot spot : flats_.spots()) {
            const float height = filled_[spot.tile()];
            bool exit = false;
            bool bank = false;
            for_inner_neighbours(spot.tile(), [&](Tile next, Direction) {
                exit |= directions_[next] != level_ground && filled_[next] == height;
                bank |= filled_[next] > height;
            });
            steps_[spot.tile()] = {exit ? 1 : 0, bank ? 1 : 0};
        }
        spread(&Steps::to_exit);
        spread(&Steps::from_bank);
    }

    /// Neighbours that both have no way down are of one height, so this never leaves a flat.
    void spread(std::int32_t Steps::*count) {
        for (const Spot spot : flats_.spots()) {
            if (steps_[spot.tile()].*count != 0) {
                queue_.push(spot.tile());
            }
        }
        for (std::size_t i = 0; i < queue_.size(); ++i) {
            const std::int32_t farther = steps_[queue_[i]].*count + 1;
            for_inner_neighbours(queue_[i], [&](Tile next, Direction) {
                if (directions_[next] == level_ground && steps_[next].*count == 0) {
                    steps_[next].*count = farther;
                    queue_.push(next);
                }
            });
        }
        queue_.clear();
    }

    [[nodiscard]] std::uint8_t way_across(Tile at) const {
        if (steps_[at].to_exit == 0) {
            return flow_outlet;
        }
        std::int64_t lowest = INT64_MAX;
        std::uint8_t way = flow_outlet;
        for_inner_neighbours(at, [&](Tile next, Direction direction) {
            std::int64_t rank = filled_[next] == filled_[at] ? INT64_MIN : INT64_MAX;
            if (directions_[next] == level_ground) {
                rank = 2 * std::int64_t{steps_[next].to_exit} - steps_[next].from_bank;
            }
            way = rank < lowest ? static_cast<std::uint8_t>(direction) : way;
            lowest = smaller(lowest, rank);
        });
        return way;
    }

    Grid<const float> filled_;
    float sea_level_;
    Grid<std::uint8_t> directions_;
    SampleList flats_;
    SampleList queue_;
    Grid<Steps> steps_;  ///< Set on flats only.
    std::uint8_t* ways_; ///< For each of `flats_`.
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
