#pragma once

// Shapes the ground to a profile. Every corner of a triangle under the roadway takes the height of the road beside it,
// however narrow the road is, which is exact on a straight and even grade. At bends, on vertical curves and beside
// samples that may not move, the free corners are then nudged until the triangles follow the profile and keep its
// grade.

#include <elevation/detail/network/surveying.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Visits `(first, last)` for each unbroken run of stations that `belongs` holds for.
template <class Belongs, class Visit>
Status for_stretches(std::span<const RoadStation> stations, const Belongs& belongs, const Visit& visit) {
    for (std::size_t first = 0; first < stations.size(); ++first) {
        if (belongs(first)) {
            std::size_t last = first;
            while (last + 1 < stations.size() && belongs(last + 1)) {
                ++last;
            }
            ELEVATION_TRY(visit(first, last));
            first = last;
        }
    }
    return {};
}

class Roadbed {
public:
    Roadbed(Corridor& corridor, std::span<const RoadStation> stations)
        : corridor_(corridor), stations_(stations), pieces_(corridor.allocator) {}

    /// Sets `after` for the bed and the shoulders.
    Status lay() {
        for (Sample& sample : corridor_.samples.all()) {
            sample.after = sample.before;
            sample.gap = endless;
            sample.role = Role::none;
        }
        for (std::size_t leg = 0; leg + 1 < stations_.size(); ++leg) {
            if (is_on_ground(stations_[leg], stations_[leg + 1])) {
                level_under(leg);
            }
        }
        ELEVATION_TRY(corridor_.samples.status());
        for (Sample& sample : corridor_.samples.all()) {
            const bool is_anothers = sample.role == Role::shoulder && sample.held_as != Role::none;
            sample.after = is_anothers ? sample.before : sample.limits.nearest_to(sample.after);
        }
        ELEVATION_TRY(
            for_ground_stretches([this](std::size_t first, std::size_t last) { return cut_up(first, last); }));
        ELEVATION_TRY(corridor_.samples.status());
        follow_profile();
        keep_grade();
        return {};
    }

    /// Takes the ground away from each station where it could not be made to fit, and returns one of them.
    [[nodiscard]] std::optional<std::size_t> bar_misfits() {
        std::optional<std::size_t> barred;
        for (const Piece& piece : pieces_) {
            const double miss = larger(magnitude(miss_of(piece, 0)), magnitude(miss_of(piece, 1)));
            if (miss > corridor_.most_miss() + corridor_.stakes[piece.station].give ||
                magnitude(excess_of(piece)) > 2 * grade_slack) {
                corridor_.stakes[piece.station].bar_as_misfit();
                barred = piece.station;
            }
        }
        return barred;
    }

    /// Spreads outwards from each stretch on the ground, for as long as the ground has to move.
    Status slope_sides(Workspace& workspace) {
        return for_ground_stretches([&](std::size_t first, std::size_t last) -> Status {
            const RoadOptions& options = corridor_.options;
            Buffer<Station> profile{corridor_.allocator};
            for (const RoadStation& station : stations_.subspan(first, last - first + 1)) {
                ELEVATION_TRY(profile.push_back({station.at, station.distance, station.height}));
            }
            Scratch scratch{workspace};
            const survey::SideSlopes sides{{.cut_slope = options.cut_slope, .fill_slope = options.fill_slope},
                                           corridor_.cell};
            const survey::RoadShape shape{corridor_.heights, profile, corridor_.half_width, sides, scratch};
            ELEVATION_TRY(scratch.status());
            return spread(shape, first, last);
        });
    }

private:
    /// As a fraction: how much steeper than the road's limit the triangles under it may be left.
    static constexpr double grade_slack = 0.001;

    /// The centreline within one triangle and one leg.
    struct Piece {
        std::array<std::size_t, 3> corners{};           ///< In the table of samples.
        std::array<std::array<double, 3>, 2> weights{}; ///< Of each corner, at each end.
        std::array<double, 2> heights{};                ///< Of the road.
        double run = 0;                                 ///< Metres.
        std::size_t station = 0;                        ///< The nearest.
    };

    template <class Visit>
    Status for_ground_stretches(const Visit& visit) const {
        return for_stretches(
            stations_, [this](std::size_t i) { return stations_[i].kind == Roadway::ground; },
            [&](std::size_t first, std::size_t last) { return first < last ? visit(first, last) : Status{}; });
    }

    [[nodiscard]] double gap_to(std::size_t leg, Tile sample) const {
        return distance_to_segment(stations_[leg].at, stations_[leg + 1].at, point_of(sample));
    }

    /// A bed does not lean down into the water, where another road could not follow it.
    [[nodiscard]] double driest_near(std::size_t station) const {
        const auto reach = static_cast<std::size_t>(2 * corridor_.cell / corridor_.spacing) + 1;
        double water = corridor_.ground.sea_level.value_or(-endless);
        for (std::size_t i = station - smaller(station, reach); i <= station + reach && i < stations_.size(); ++i) {
            water = larger(water, corridor_.stakes[i].water);
        }
        return water + corridor_.options.freeboard;
    }

    void level_under(std::size_t leg) {
        const auto level = [&](Tile at, Role role) {
            // The road is nearest to a corner a little way along from where the corner bears on it.
            std::size_t nearest = leg;
            while (nearest > 0 && gap_to(nearest - 1, at) < gap_to(nearest, at)) {
                --nearest;
            }
            while (nearest + 2 < stations_.size() && gap_to(nearest + 1, at) < gap_to(nearest, at)) {
                ++nearest;
            }
            Sample& sample = surveyed(corridor_, at);
            sample.role = role > sample.role ? role : sample.role;
            if (gap_to(nearest, at) < sample.gap) {
                const RoadStation& from = stations_[nearest];
                const RoadStation& to = stations_[nearest + 1];
                sample.gap = gap_to(nearest, at);
                const double share = closest_share(from.at, to.at, point_of(at));
                const double aside = survey::turn(from.at, to.at, point_of(at)) / distance_between(from.at, to.at);
                const double crossfall =
                    blend(corridor_.stakes[nearest].crossfall, corridor_.stakes[nearest + 1].crossfall, share);
                const double height = blend(from.height, to.height, share);
                sample.after =
                    larger(height + crossfall * aside * corridor_.cell, smaller(height, driest_near(nearest)));
            }
        };
        for_samples_under(corridor_.heights, stations_[leg].at, stations_[leg + 1].at, corridor_.half_width, level);
    }

    Status cut_up(std::size_t first, std::size_t last) {
        for (std::size_t leg = first; leg < last; ++leg) {
            const RoadStation& from = stations_[leg];
            const RoadStation& to = stations_[leg + 1];
            const std::array<Point2, 2> line{from.at, to.at};
            const Result<Buffer<Station>> cuts =
                ground_profile(corridor_.heights, corridor_.cell, line, corridor_.allocator);
            ELEVATION_TRY(cuts);
            for (std::size_t i = 0; i + 1 < cuts->size(); ++i) {
                const Station& start = (*cuts)[i];
                const Station& end = (*cuts)[i + 1];
                const double length = cuts->back().distance;
                Piece piece{.heights = {blend(from.height, to.height, start.distance / length),
                                        blend(from.height, to.height, end.distance / length)},
                            .run = end.distance - start.distance,
                            .station = start.distance + end.distance < length ? leg : leg + 1};
                take_corners(start.at, end.at, piece);
                ELEVATION_TRY(pieces_.push_back(piece));
            }
        }
        return {};
    }

    void take_corners(Point2 start, Point2 end, Piece& piece) {
        const Point2 middle = part_way(start, end, 0.5);
        std::size_t count = 0;
        for_samples(samples_around(corridor_.heights, middle, middle, 1), [&](Tile at) {
            const Sample* const sample = corridor_.samples.find(at);
            if (sample != nullptr && sample->role == Role::bed && weight_at(at, middle) > 1e-9 && count < 3) {
                piece.corners[count] = static_cast<std::size_t>(sample - corridor_.samples.all().data());
                piece.weights[0][count] = weight_at(at, start);
                piece.weights[1][count++] = weight_at(at, end);
            }
        });
    }

    /// How far the ground lies over the road at one end.
    [[nodiscard]] double miss_of(const Piece& piece, std::size_t end) const {
        double miss = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            miss += piece.weights[end][i] * (corridor_.samples.all()[piece.corners[i]].after - piece.heights[end]);
        }
        return miss;
    }

    /// How much steeper than the limit the ground is, with the sign of its slope. Rounding rules a sliver.
    [[nodiscard]] double excess_of(const Piece& piece) const {
        const double slope = (piece.heights[1] + miss_of(piece, 1) - piece.heights[0] - miss_of(piece, 0)) / piece.run;
        return piece.run < 1e-4 * corridor_.cell ? 0 : slope - clamped(slope, -corridor_.grade, corridor_.grade);
    }

    /// Moves the free corners as little as lowers a weighted sum of them by `amount`. `damping` holds back a move for
    /// which they have little leverage.
    void nudge(const Piece& piece, const std::array<double, 3>& weights, double amount, double damping) {
        const std::span<Sample> samples = corridor_.samples.all();
        double leverage = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            const Sample& sample = samples[piece.corners[i]];
            const double stop = weights[i] * amount > 0 ? sample.limits.low : sample.limits.high;
            leverage += sample.after == stop ? 0 : weights[i] * weights[i];
        }
        for (std::size_t i = 0; i < 3; ++i) {
            Sample& sample = samples[piece.corners[i]];
            sample.after = sample.limits.nearest_to(sample.after - amount * weights[i] / (leverage + damping));
        }
    }

    void follow_profile() {
        for (std::int32_t sweep = 1; sweep <= 6; ++sweep) {
            for (const Piece& piece : pieces_) {
                for (const std::size_t end : {0U, 1U}) {
                    nudge(piece, piece.weights[end], miss_of(piece, end) / (2 * sweep), 0.25);
                }
            }
        }
    }

    void keep_grade() {
        bool settled = false;
        for (std::int32_t sweep = 0; sweep < 400 && !settled; ++sweep) {
            settled = true;
            for (const Piece& piece : pieces_) {
                if (const double excess = excess_of(piece); magnitude(excess) > grade_slack / 2) {
                    std::array<double, 3> gradient{};
                    for (std::size_t i = 0; i < 3; ++i) {
                        gradient[i] = (piece.weights[1][i] - piece.weights[0][i]) * corridor_.cell / piece.run;
                    }
                    nudge(piece, gradient, excess * corridor_.cell, 0.02);
                    settled = false;
                }
            }
        }
    }

    Status spread(const survey::RoadShape& shape, std::size_t first, std::size_t last) {
        Buffer<Tile> front{corridor_.allocator};
        Status status;
        const auto reach = [&](Tile at, auto) {
            Sample& sample = corridor_.samples[at];
            if (std::exchange(sample.seen_by, last) == last || is_missing(corridor_.heights.cells()[at])) {
                return;
            }
            const survey::Grade grade = shape.grade(at, sample.after);
            const bool is_level = sample.role > Role::slope;
            if (grade.outside * corridor_.cell >
                    larger(corridor_.options.max_reach, is_level ? 2 * corridor_.cell : 0) ||
                (!is_level && (sample.held_as != Role::none || grade.height == sample.after))) {
                return;
            }
            if (!is_level) {
                Sample& sloped = surveyed(corridor_, at);
                sloped.after = sloped.limits.nearest_to(grade.height);
                sloped.role = Role::slope;
            }
            keep_failure(status, front.push_back(at));
        };
        for (std::size_t leg = first; leg < last; ++leg) {
            for_samples_under(corridor_.heights, stations_[leg].at, stations_[leg + 1].at, corridor_.half_width, reach);
        }
        for (std::size_t i = 0; i < front.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
            for_neighbours(corridor_.heights.size(), Tile{front[i]}, reach);
        }
        ELEVATION_TRY(status);
        return corridor_.samples.status();
    }

    Corridor& corridor_;
    std::span<const RoadStation> stations_;
    Buffer<Piece> pieces_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
