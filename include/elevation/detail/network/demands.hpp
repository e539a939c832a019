#pragma once

// What the new road, and the earlier ones near it, ask of the triangles under their centrelines. bed_fit.hpp meets it.

#include <elevation/detail/network/least_squares.hpp>
#include <elevation/detail/network/surveying.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// What the ground along a centreline must do.
enum class Duty : std::uint8_t {
    carry, ///< Lie at the roadway.
    grade, ///< Be no steeper than the road may be.
    clear, ///< Stay under a deck.
    cover, ///< Stay over a tunnel.
};

/// Of a cell of road that the ground misses by `most_miss`. It is too little to bend a road.
inline constexpr double missing_cost = 1e3;

/// A sample that a demand bears on.
struct BedCorner {
    std::size_t sample = 0; ///< In the table.
    double laid = 0;        ///< Its height before the fit.
    Range allowed{};
};

/// On the ground at a point, less `datum`; or for `Duty::grade`, on its rise over a cell. All are in metres.
struct Demand {
    Duty duty = Duty::carry;
    std::uint32_t road = 0;
    std::uint32_t leg = no_station; ///< Of the new road.
    std::uint32_t last_leg = 0;     ///< One grade serves all the legs that run straight on through a triangle.
    double share = 0;               ///< Along `leg`.
    Point2 at{};
    double datum = 0;            ///< The height of the road.
    std::array<Term, 3> terms{}; ///< Of corners.
    Wish wish{};
    Range tolerated{}; ///< It holds `wish.allowed`. Beyond it, the ground fails.

    [[nodiscard]] bool is_new() const { return leg != no_station; }
    [[nodiscard]] bool follows_profile() const { return is_new() && duty != Duty::grade; }
};

class Demands {
public:
    explicit Demands(Corridor& corridor)
        : corridor_(corridor), demands_(corridor.allocator), corners_(corridor.allocator) {}

    /// The samples have the new road's earthworks in them.
    Status gather(std::span<const RoadStation> stations) {
        ask_for_landings(stations);
        // A deck or a tunnel matters only if the ground could come to it, so the roads on the ground go first.
        for (const bool on_ground : {true, false}) {
            for (std::uint32_t leg = 0; leg + 1 < stations.size(); ++leg) {
                if (is_on_ground(stations[leg], stations[leg + 1]) == on_ground) {
                    ask_along(corridor_.own_leg(stations[leg]), leg);
                }
            }
            for (const RoadLeg& leg : corridor_.earlier) {
                if (is_on_ground(leg.from(), leg.to()) == on_ground &&
                    corridor_.legs.is_near(leg.from().at, leg.to().at, reach_of_works(corridor_) + triangle_reach)) {
                    ask_along(leg, no_station);
                }
            }
        }
        ELEVATION_TRY(corridor_.samples.status());
        return status_;
    }

    [[nodiscard]] std::span<const Demand> all() const { return demands_; }
    [[nodiscard]] std::span<const BedCorner> corners() const { return corners_; }
    [[nodiscard]] Sample& sample_of(std::size_t corner) const {
        return corridor_.samples.all()[corners_[corner].sample];
    }

    /// With that height of each sample.
    [[nodiscard]] double value_of(const Demand& demand, double Sample::*height) const {
        double value = -demand.datum;
        for (const Term term : demand.terms) {
            value += term.weight * sample_of(term.unknown).*height;
        }
        return value;
    }

private:
    /// `number` is that of the new road's leg, or `no_station` for an earlier one.
    void ask_along(const RoadLeg& leg, std::uint32_t number) {
        const RoadStation& from = leg.from();
        const RoadStation& to = leg.to();
        const Duty duty = is_on_ground(from, to) ? Duty::carry : is_deck(from, to) ? Duty::clear : Duty::cover;
        const double most_miss =
            number == no_station ? most_miss_for(leg.grade, corridor_.cell) : corridor_.most_miss();
        // An earlier road that only touches the ground, as at its end, keeps it there.
        const RoadStation& landing = from.kind == Roadway::ground ? from : to;
        if (number == no_station && duty != Duty::carry && landing.kind == Roadway::ground) {
            ask_for_height({Duty::carry, leg.road, number, number, 0, landing.at, landing.height}, most_miss);
        }
        for_pieces(from.at, to.at, [&](double start, double end) {
            for (const double share : {start, end}) {
                // The new road's structures start half way along the leg from a station that is not part of them.
                const RoadStation point = station_between(from, to, share);
                const Roadway kind = share < 0.5 ? from.kind : to.kind;
                if (duty == Duty::carry || number == no_station ||
                    (duty == Duty::clear ? kind == Roadway::bridge : is_tunnel(kind))) {
                    ask_for_height({duty, leg.road, number, number, share, point.at, point.height}, most_miss);
                }
            }
            if (duty == Duty::carry) {
                ask_for_grade({Duty::grade, leg.road, number, number, start}, part_way(from.at, to.at, start),
                              part_way(from.at, to.at, end), leg.grade);
            }
        });
    }

    /// An end that lies on the ground needs it there, even if the road leaves it at once.
    void ask_for_landings(std::span<const RoadStation> stations) {
        for (const std::uint32_t share : {0U, 1U}) {
            const auto leg = static_cast<std::uint32_t>(share * (stations.size() - 2));
            const RoadStation& end = stations[leg + share];
            const Stake& stake = corridor_.stakes[leg + share];
            const bool rests = !stake.pin && stake.overlap_count == 0 && magnitude(end.height - stake.ground) < 0.01;
            if (!is_on_ground(stations[leg], stations[leg + 1]) && (end.kind == Roadway::ground || rests)) {
                ask_for_height({Duty::carry, corridor_.number(), leg, leg, 1.0 * share, end.at, end.height},
                               corridor_.most_miss());
            }
        }
    }

    void ask_for_height(Demand demand, double most_miss) {
        const Demand last = std::exchange(last_height_, demand);
        const bool is_repeat = last.duty == demand.duty && last.road == demand.road &&
                               distance_between(last.at, demand.at) + magnitude(last.datum - demand.datum) < 1e-9;
        const auto share_of = [&](Tile corner) { return weight_at(corner, demand.at); };
        if (is_repeat || !take_corners(demand, share_of, 1)) {
            return;
        }
        if (demand.duty == Duty::carry) {
            const double tiles = smaller(corridor_.spacing / corridor_.cell, 0.5);
            const double room = (demand.is_new() ? 0.6 : 0.7) * most_miss;
            demand.wish = {Range::at(0).widened(room), 0, missing_cost * tiles / (most_miss * most_miss)};
            demand.tolerated = Range::at(0).widened(most_miss);
        } else if (demand.duty == Duty::clear) {
            demand.wish.allowed.high = 0;
            demand.tolerated.high = 0.05;
        } else {
            // A tunnel has holes over it where it is bare, as in the cutting to a portal, but it cannot hang in the
            // air.
            const double headroom = corridor_.options.headroom;
            const bool is_bare = demand.is_new() ? is_by_portal(demand) : value_of(demand, &Sample::before) < headroom;
            demand.wish.allowed.low = is_bare ? -0.6 * most_miss : corridor_.separation;
            demand.tolerated.low = is_bare || demand.is_new() ? -most_miss : headroom - 0.05;
        }
        if (demand.duty != Duty::carry && !is_at_risk(demand)) {
            return;
        }
        if (demand.is_new() && demand.duty != Duty::cover) {
            for (const Term term : demand.terms) {
                // A deck lets no corner rise, or else those that were found safe might not be.
                BedCorner& corner = corners_[term.unknown];
                const double highest = corner.allowed.high;
                let_reach(corner, demand.datum);
                corner.allowed.high = demand.duty == Duty::clear ? highest : corner.allowed.high;
            }
        }
        add(demand);
    }

    [[nodiscard]] bool is_by_portal(const Demand& demand) const {
        return std::any_of(demand.terms.begin(), demand.terms.end(),
                           [this](Term term) { return sample_of(term.unknown).role == Role::bed; });
    }

    /// Whether the fit could bury a deck or bare a tunnel.
    [[nodiscard]] bool is_at_risk(const Demand& demand) const {
        Range reach = Range::at(-demand.datum);
        for (const Term term : demand.terms) {
            const Range allowed = corners_[term.unknown].allowed;
            reach = {reach.low + term.weight * allowed.low, reach.high + term.weight * allowed.high};
        }
        return demand.duty == Duty::clear ? reach.high > 0 : reach.low < demand.wish.allowed.low;
    }

    void ask_for_grade(Demand demand, Point2 start, Point2 end, double grade) {
        const double tiles = distance_between(start, end);
        const auto rise_from = [&](Tile corner) { return (weight_at(corner, end) - weight_at(corner, start)) / tiles; };
        demand.at = part_way(start, end, 0.5);
        if (tiles < 1e-4 || !take_corners(demand, rise_from, 0)) { // Rounding rules a sliver.
            return;
        }
        const auto is_same = [](Term a, Term b) {
            return a.unknown == b.unknown && magnitude(a.weight - b.weight) < 1e-7;
        };
        if (last_grade_ < demands_.size() && demands_[last_grade_].road == demand.road &&
            std::equal(demand.terms.begin(), demand.terms.end(), demands_[last_grade_].terms.begin(), is_same)) {
            demands_[last_grade_].last_leg = demand.leg;
            return;
        }
        demand.wish.allowed = Range::at(0).widened((grade + 0.001) * corridor_.cell);
        demand.tolerated = Range::at(0).widened((grade + 0.002) * corridor_.cell);
        last_grade_ = demands_.size();
        add(demand);
    }

    /// Sets what it costs to come to the edge of failing. For the new road's profile that is enough to bend the road,
    /// and for its grade and its decks it is more. The cover over its tunnel is worth little. An earlier road
    /// hardly gives at all, but asks for no more than it has.
    void add(Demand demand) {
        const Range wished = demand.wish.allowed;
        const double margin = larger(demand.tolerated.high - wished.high, wished.low - demand.tolerated.low);
        if (!demand.is_new()) {
            const double now = value_of(demand, &Sample::before);
            const double give = 1e-15 * corridor_.cell * corridor_.cell;
            demand.wish = {wished.joined(Range::at(now)), now, demand.wish.stiffness, give};
            demand.tolerated = demand.tolerated.joined(Range::at(now).widened(corridor_.cell / 5000));
        } else if (demand.duty == Duty::cover && wished.low > 0) {
            demand.wish.give = 3e-5;
        } else {
            const bool is_height = demand.duty == Duty::carry || demand.duty == Duty::cover;
            demand.wish.give = margin * margin / (is_height ? 4e5 : 1.2e7);
        }
        keep_failure(status_, demands_.push_back(demand));
    }

    /// Sets the terms, for the triangle at `demand.at`. The weights add up to `total`. It fails on missing ground.
    template <class Weight>
    bool take_corners(Demand& demand, const Weight& weight_of, double total) {
        std::size_t count = 0;
        bool is_whole = true;
        for_samples(samples_around(corridor_.heights, demand.at, demand.at, 1), [&](Tile at) {
            if (weight_at(at, demand.at) > 1e-6 && count < 3) {
                is_whole &= !is_missing(corridor_.heights.cells()[at]);
                demand.terms[count] = {corner_at(at), weight_of(at)};
                total -= demand.terms[count++].weight;
            }
        });
        demand.terms[0].weight += total;
        for (; count < 3; ++count) {
            demand.terms[count] = {demand.terms[0].unknown, 0};
        }
        return is_whole && status_ && corridor_.samples.status();
    }

    std::uint32_t corner_at(Tile at) {
        Sample& sample = surveyed(corridor_, at);
        if (sample.corner == no_corner && status_ && corridor_.samples.status()) {
            BedCorner corner{static_cast<std::size_t>(&sample - corridor_.samples.all().data()), sample.after,
                             Range::at(sample.after)};
            const double reach = corridor_.half_width + refit_reach;
            if (sample.after != sample.before || corridor_.legs.is_near(point_of(at), point_of(at), reach)) {
                for (const double height : {sample.after, sample.before, sample.natural}) {
                    let_reach(corner, height);
                }
            }
            sample.corner = static_cast<std::uint32_t>(corners_.size());
            status_ = corners_.push_back(corner);
        }
        return sample.corner;
    }

    /// A corner may go a little beyond the heights that it has had and those of the road, so that a bed can lean.
    void let_reach(BedCorner& corner, double height) const {
        const Range freedom = corridor_.samples.all()[corner.sample].freedom();
        const Range reach = Range::at(height).widened(bed_lean * corridor_.cell);
        corner.allowed = corner.allowed.joined({freedom.nearest_to(reach.low), freedom.nearest_to(reach.high)});
    }

    Corridor& corridor_;
    Buffer<Demand> demands_;
    Buffer<BedCorner> corners_;
    Demand last_height_{Duty::grade};
    std::size_t last_grade_ = SIZE_MAX; ///< In `demands_`.
    Status status_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
