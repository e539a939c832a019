#pragma once

// Keeps the ground out of bridges. On a hillside a low deck passes between a sample far above it and one far below.
// Earthworks that raise the lower one lift the triangle through the deck, unless the upper one is cut back to match.

#include <elevation/detail/network/bed_fit.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

class DeckClearing {
public:
    /// The samples have the new road's earthworks in them already.
    DeckClearing(Corridor& corridor, std::span<const RoadStation> stations)
        : corridor_(corridor), stations_(stations) {}

    /// Clears the new road's own bridges, and the earlier ones beside it. Where its bed still buries one of those, that
    /// ground is taken away from the stations that lie on it, and one of them is returned.
    Result<std::optional<std::size_t>> run() {
        Status status = clear_road(stations_);
        corridor_.for_roads_near(corridor_.legs.bounds(), reach_of_works(corridor_),
                                 [&](std::uint32_t number, const Road&) {
                                     keep_failure(status, clear_road(corridor_.roads.stations_of(number)));
                                 });
        ELEVATION_TRY(status);
        return barred_;
    }

private:
    Status clear_road(std::span<const RoadStation> road) {
        for (std::size_t leg = 0; leg + 1 < road.size(); ++leg) {
            const RoadStation& from = road[leg];
            const RoadStation& to = road[leg + 1];
            if (!is_deck(from, to) || !is_raised(from.at, to.at)) {
                continue;
            }
            const std::array<Point2, 2> line{from.at, to.at};
            const Result<Buffer<Station>> cuts =
                ground_profile(corridor_.heights, corridor_.cell, line, corridor_.allocator);
            ELEVATION_TRY(cuts);
            for (const Station& cut : *cuts) {
                const double deck = blend(from.height, to.height, cut.distance / cuts->back().distance);
                lower(cut.at, deck, [&](const Sample&) { return deck; });
                const double left =
                    lower(cut.at, deck, [](const Sample& sample) { return smaller(sample.laid, sample.before); });
                if (road.data() != stations_.data() && left > larger(cut.height - deck, 0.0) + deck_slack) {
                    bar_beds_at(cut.at);
                }
            }
        }
        return corridor_.samples.status();
    }

    [[nodiscard]] bool is_raised(Point2 from, Point2 to) const {
        bool raised = false;
        for_samples(samples_around(corridor_.heights, from, to, 1), [&](Tile at) {
            const Sample* const sample = corridor_.samples.find(at);
            raised |= sample != nullptr && sample->after > smaller(sample->laid, sample->before);
        });
        return raised;
    }

    /// Visits `(sample, weight)` for the corners of a point's triangle.
    template <class Visit>
    void for_corners(Point2 point, const Visit& visit) {
        for_samples(samples_around(corridor_.heights, point, point, 1), [&](Tile at) {
            if (const double weight = weight_at(at, point); weight > 1e-6) {
                visit(surveyed(corridor_, at), weight);
            }
        });
    }

    /// Moves the corners that carry no road down towards `floor_for(sample)`, all by the same share, until the ground
    /// is at the deck. Returns how far above it the ground is left.
    template <class Floor>
    double lower(Point2 point, double deck, const Floor& floor_for) {
        const auto spare_of = [&](const Sample& sample) {
            const double floor = larger(floor_for(sample), sample.limits.low);
            return sample.role == Role::bed ? 0 : larger(sample.after - floor, 0.0);
        };
        double excess = 0;
        double room = 0;
        for_corners(point, [&](const Sample& sample, double weight) {
            excess += weight * (sample.after - deck);
            room += weight * spare_of(sample);
        });
        if (excess > 1e-3 && room > 0) {
            for_corners(point, [&](Sample& sample, double) {
                sample.role = sample.role == Role::none && spare_of(sample) > 0 ? Role::slope : sample.role;
                sample.after -= spare_of(sample) * smaller(excess / room, 1.0);
            });
        }
        return excess - room;
    }

    void bar_beds_at(Point2 point) {
        for_corners(point, [&](const Sample& sample, double) {
            const Point2 corner = point_of(sample.at);
            corridor_.legs.for_legs_near(corner, corner, corridor_.half_width + 1, [&](std::size_t leg) {
                const RoadStation& from = stations_[leg];
                const RoadStation& to = stations_[leg + 1];
                if (sample.after > sample.before && is_on_ground(from, to) &&
                    (bears_on(sample.at, from.at, to.at) ||
                     distance_to_segment(from.at, to.at, corner) <= corridor_.half_width)) {
                    corridor_.stakes[leg].off_ground = corridor_.stakes[leg + 1].off_ground = true;
                    barred_ = leg;
                }
            });
        });
    }

    Corridor& corridor_;
    std::span<const RoadStation> stations_;
    std::optional<std::size_t> barred_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
