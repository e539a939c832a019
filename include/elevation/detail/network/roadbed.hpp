#pragma once

// Shapes the ground to a profile. Every corner of a triangle under the roadway takes the height of the road beside it,
// however narrow the road is, which is exact on a straight and even grade. Elsewhere bed_fit.hpp corrects it.

#include <elevation/detail/network/bed_fit.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Visits `(first, last)` for each unbroken run of stations that `belongs` holds for.
template <class Belongs, class Visit>
Status for_stretches(std::size_t count, const Belongs& belongs, const Visit& visit) {
    for (std::size_t first = 0; first < count; ++first) {
        if (belongs(first)) {
            std::size_t last = first;
            while (last + 1 < count && belongs(last + 1)) {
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
        : corridor_(corridor), stations_(stations), strips_(side_strip_widths(corridor.options.max_reach)),
          fit_(corridor, stations) {}

    /// Sets `after` for every sample.
    Status lay(Workspace& workspace) {
        for (Sample& sample : corridor_.samples.all()) {
            sample.after = sample.before;
            sample.gap = endless;
            sample.seen_by = 0;
            sample.corner = no_corner;
            sample.role = Role::none;
        }
        for (std::size_t leg = 0; leg + 1 < stations_.size(); ++leg) {
            if (is_on_ground(stations_[leg], stations_[leg + 1])) {
                level_under(leg);
            }
        }
        ELEVATION_TRY(corridor_.samples.status());
        for (Sample& sample : corridor_.samples.all()) {
            sample.after = sample.held_as >= sample.role ? sample.before : sample.freedom().nearest_to(sample.after);
        }
        ELEVATION_TRY(slope_sides(workspace));
        return fit_.run();
    }

    [[nodiscard]] const BedFit& fit() const { return fit_; }

private:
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

    template <class Visit>
    Status for_ground_stretches(const Visit& visit) const {
        return for_stretches(
            stations_.size(), [this](std::size_t i) { return stations_[i].kind == Roadway::ground; },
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

    /// Whether a sample lies beyond the end of a stretch's side slope. `outside` is its tiles from the roadway. Round
    /// the end of a stretch, a slope that would not meet the ground is not begun: the abutment or the portal holds it.
    [[nodiscard]] bool is_past_slope(Tile at, double outside, std::size_t first, std::size_t last) const {
        const Point2 point = point_of(at);
        std::size_t leg = first;
        corridor_.legs.for_legs_near(point, point, outside + corridor_.half_width, [&](std::size_t other) {
            leg = other > first && other < last && gap_to(other, at) < gap_to(leg, at) ? other : leg;
        });
        const RoadStation& from = stations_[leg];
        const RoadStation& to = stations_[leg + 1];
        const double share = closest_share(from.at, to.at, point);
        const Point2 origin = part_way(from.at, to.at, share);
        const double height = blend(from.height, to.height, share);
        const double ground = corridor_.heights.cells()[at];
        const RoadOptions& options = corridor_.options;
        const double metres = outside * corridor_.cell;
        if (between_slopes(options, height, metres).holds(ground, 0)) {
            return false; // It is the slope from a higher or a lower leg that comes here.
        }
        double known = ground;
        const SideSlope slope = run_out(options, strips_, height, [&](std::size_t, double out) {
            const double way = (corridor_.half_width + out / corridor_.cell) / (corridor_.half_width + outside);
            return known = ground_at(corridor_.heights, part_way(origin, point, way)).value_or(known);
        });
        const bool is_round_end = (leg == first && share == 0) || (leg + 1 == last && share == 1);
        return metres > slope.reach || (is_round_end && slope.wall > 0);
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
                (!is_level && (sample.held_as != Role::none || grade.height == sample.after ||
                               is_past_slope(at, grade.outside, first, last)))) {
                return;
            }
            if (!is_level) {
                Sample& sloped = surveyed(corridor_, at);
                const Range allowed{sloped.before - corridor_.options.max_cut,
                                    sloped.before + corridor_.options.max_fill};
                sloped.after = sloped.freedom().nearest_to(allowed.nearest_to(grade.height));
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
    StripWidths strips_;
    BedFit fit_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
