#pragma once

// At bends, on vertical curves and beside other roads, the triangles under a road miss its profile. Their corners are
// fitted so that under this road and the earlier ones near it, the triangles keep each road's grade, stay below its
// decks and above its tunnels, and lie near its profile. Where not all can be had, the new road's profile is missed.

#include <elevation/detail/network/demands.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

class BedFit {
public:
    BedFit(Corridor& corridor, std::span<const RoadStation> stations)
        : corridor_(corridor), stations_(stations), demands_(corridor) {}

    /// The bed has been levelled, and its sides sloped.
    Status run() {
        ELEVATION_TRY(demands_.gather(stations_));
        LeastSquares problem{corridor_.allocator};
        add_to(problem, false);
        ELEVATION_TRY(problem.solve(1e-3));
        for (std::size_t i = 0; i < demands_.corners().size(); ++i) {
            // The solver keeps a hair away from every limit, which is no reason to move a sample.
            Sample& sample = demands_.sample_of(i);
            const double height = demands_.corners()[i].allowed.nearest_to(problem.value_of(i));
            sample.after = magnitude(height - sample.after) > 5e-5 * corridor_.cell ? height : sample.after;
            if (sample.role == Role::none && sample.held_as == Role::none && sample.after != sample.before) {
                sample.role = Role::slope;
            }
        }
        return {};
    }

    /// Adds the corners and all that is asked of them to a problem. If `with_profile`, its first unknowns are the
    /// stations' heights, and the road may bend to suit the ground.
    void add_to(LeastSquares& problem, bool with_profile) const {
        const std::uint32_t first = with_profile ? static_cast<std::uint32_t>(stations_.size()) : 0;
        const double stiffness = missing_cost / 5 / (corridor_.most_miss() * corridor_.most_miss());
        for (const BedCorner& corner : demands_.corners()) {
            problem.add_unknown(corridor_.samples.all()[corner.sample].after, {corner.allowed, corner.laid, stiffness});
        }
        for (const Demand& demand : demands_.all()) {
            std::array<Term, 5> terms{};
            std::transform(demand.terms.begin(), demand.terms.end(), terms.begin(), [&](Term term) {
                return Term{first + term.unknown, term.weight};
            });
            Wish wish = demand.wish;
            if (with_profile && demand.follows_profile()) {
                terms[3] = {demand.leg, demand.share - 1};
                terms[4] = {demand.leg + 1, -demand.share};
            } else {
                wish.allowed = {wish.allowed.low + demand.datum, wish.allowed.high + demand.datum};
                wish.target += demand.datum;
            }
            problem.add_sum(terms, wish);
        }
    }

    /// Whether the ground does all its duties.
    [[nodiscard]] bool holds() const {
        const std::span<const Demand> all = demands_.all();
        return std::all_of(all.begin(), all.end(), [this](const Demand& demand) { return severity_of(demand) == 0; });
    }

    /// Visits `(station, duty, metres)` where it does not, with the ground's height over the road's. On a long climb,
    /// one corner in the way drags the whole bed after it, and with it the grade and the earlier roads. So if such a
    /// corner is to blame, only its stations are named, and those two only if they fail about as badly or alone. Either
    /// comes as `Duty::grade`: no height would help.
    template <class Visit>
    void for_misfits(const Visit& visit) const {
        double worst = 0;
        bool has_cause = false;
        for (const Demand& demand : demands_.all()) {
            const double severity = demand.is_new() ? severity_of(demand) : 0;
            worst = larger(worst, severity);
            has_cause |= severity > 0 && demand.follows_profile() && is_held(demand);
        }
        for (const Demand& demand : demands_.all()) {
            const double severity = has_cause && !is_held(demand) ? 0 : severity_of(demand);
            const std::size_t nearest = demand.leg + (demand.share < 0.5 ? 0U : 1U);
            if (severity > 0 && demand.follows_profile()) {
                visit(nearest, demand.duty, demands_.value_of(demand, &Sample::after));
            } else if (severity > worst / 2 && demand.is_new()) {
                for (std::size_t station = nearest; station <= larger<std::size_t>(nearest, demand.last_leg);
                     ++station) {
                    visit(station, Duty::grade, 0);
                }
            } else if (severity > 0 && worst == 0) {
                visit(nearest_on_ground(demand.at), Duty::grade, 0);
            }
        }
    }

private:
    /// Above 1 where the ground fails, and otherwise 0.
    [[nodiscard]] double severity_of(const Demand& demand) const {
        const double value = demands_.value_of(demand, &Sample::after);
        const double wished = demand.wish.allowed.nearest_to(value);
        return demand.tolerated.holds(value, 0) ? 0 : (value - wished) / (demand.tolerated.nearest_to(value) - wished);
    }

    /// Whether one of its corners carries an earlier road, or can move no farther.
    [[nodiscard]] bool is_held(const Demand& demand) const {
        return std::any_of(demand.terms.begin(), demand.terms.end(), [this](Term term) {
            const Sample& sample = demands_.sample_of(term.unknown);
            const Range allowed = demands_.corners()[term.unknown].allowed;
            return sample.held_as == Role::bed || !allowed.holds(sample.after, -corridor_.cell / 1000);
        });
    }

    [[nodiscard]] std::size_t nearest_on_ground(Point2 point) const {
        const auto is_nearer = [&](const RoadStation& a, const RoadStation& b) {
            return std::pair{a.kind != Roadway::ground, distance_between(a.at, point)} <
                   std::pair{b.kind != Roadway::ground, distance_between(b.at, point)};
        };
        return static_cast<std::size_t>(std::min_element(stations_.begin(), stations_.end(), is_nearer) -
                                        stations_.begin());
    }

    Corridor& corridor_;
    std::span<const RoadStation> stations_;
    Demands demands_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
