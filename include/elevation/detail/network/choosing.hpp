#pragma once

// Plans a road under a few strategies, and keeps the cheapest. Their number has a bound, so the time stays in
// proportion to the road.

#include <elevation/detail/network/planner.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

class Chooser {
public:
    Chooser(Corridor& corridor, Workspace& workspace, RoadPlan& plan)
        : corridor_(corridor), workspace_(workspace), plan_(plan), table_(corridor), stakes_(corridor.allocator),
          encounters_(corridor.allocator), stations_(corridor.allocator) {}

    /// Sets the plan's stations, and the corridor's latitude to theirs. A refusal is that of the last latitude's first
    /// strategy.
    Status run() {
        constexpr double warp = 0.5;
        ELEVATION_TRY(table_.measure());
        ELEVATION_TRY(try_latitude({}));
        // Junctions close together, or the legs of a hairpin, may disagree by a hair. That is no reason for a viaduct.
        if (might_gain_by_warping()) {
            to_beat_ = stations_.empty() ? endless : best_.cost - best_.price() / 20;
            ELEVATION_TRY(try_latitude({warp}));
        }
        // Rather than be refused, a road comes as near to others as this very grid allows, and then lets the ground
        // miss it by more.
        for (const double leniency : {1.0, 1.6}) {
            ELEVATION_TRY(stations_.empty() ? try_latitude({warp, false, leniency}) : Status{});
        }
        if (stations_.empty()) {
            return refusal_;
        }
        ELEVATION_TRY(take(latitude_));
        to_beat_ = best_.cost;
        ELEVATION_TRY(balance_earth());
        return plan_.stations.assign(stations_);
    }

private:
    Status take(const Latitude& latitude) {
        corridor_.latitude = latitude;
        for (Stake& stake : corridor_.stakes) {
            take_limits(corridor_, stake);
        }
        ELEVATION_TRY(corridor_.samples.status());
        ELEVATION_TRY(find_hairpins(corridor_));
        ELEVATION_TRY(stakes_.assign(corridor_.stakes));
        return encounters_.assign(corridor_.encounters);
    }

    Status try_latitude(const Latitude& latitude) {
        ELEVATION_TRY(take(latitude));
        refusal_ = {};
        ELEVATION_TRY(try_escapes({}));
        const auto has_twin = [](const Stake& stake) { return stake.twin != no_station; };
        return std::any_of(stakes_.begin(), stakes_.end(), has_twin) ? try_loops() : Status{};
    }

    [[nodiscard]] bool might_gain_by_warping() const {
        if (corridor_.overlaps.empty() && corridor_.hairpins.empty()) {
            return false;
        }
        return stations_.empty() || best_.cost - best_.first_cost > best_.price() / 20 || passes_a_road();
    }

    /// Whether the best so far goes over or under a road that it would as gladly have met.
    [[nodiscard]] bool passes_a_road() const {
        return std::any_of(corridor_.overlaps.begin(), corridor_.overlaps.end(), [this](const Overlap& overlap) {
            return way_for(corridor_, stations_[overlap.station].height - overlap.height) != Passing::meet &&
                   encounters_[overlap.encounter].penalty[static_cast<std::size_t>(Passing::meet)] == 0;
        });
    }

    /// The cost is `endless` if there is no such road.
    Result<Outcome> try_out(const Strategy& strategy) {
        Planner planner{corridor_, table_, workspace_, plan_, strategy};
        Result<Outcome> outcome = planner.run(to_beat_);
        had_setbacks_ |= planner.had_setbacks();
        ELEVATION_TRY(corridor_.stakes.assign(stakes_));
        ELEVATION_TRY(corridor_.encounters.assign(encounters_));
        if (!outcome && outcome.error().code() == ErrorCode::impossible) {
            keep_failure(refusal_, outcome.error());
            return Outcome{};
        }
        if (outcome && outcome->cost < to_beat_) {
            to_beat_ = outcome->cost;
            best_ = *outcome;
            strategy_ = strategy;
            latitude_ = corridor_.latitude;
            ELEVATION_TRY(stations_.assign(plan_.stations));
        }
        return outcome;
    }

    Status try_escapes(Strategy strategy) {
        had_setbacks_ = false;
        const Result<Outcome> first = try_out(strategy);
        ELEVATION_TRY(first);
        if (first->cost - first->first_cost < 0.03 * first->price() || first->first_cost > to_beat_) {
            return {};
        }
        if (!corridor_.hairpins.empty() && !strategy.loop) {
            ELEVATION_TRY(try_out({.yielding = Yielding::later}));
            ELEVATION_TRY(try_out({.yielding = Yielding::earlier}));
            strategy.yielding = strategy_.yielding;
        }
        if (!had_setbacks_) {
            return {};
        }
        strategy.escape = Escape::structure;
        ELEVATION_TRY(try_out(strategy));
        if (stations_.empty()) {
            for (const Escape escape : {Escape::bridge, Escape::tunnel}) {
                strategy.escape = escape;
                ELEVATION_TRY(try_out(strategy));
            }
        }
        return {};
    }

    /// A junction with itself often saves a bridge. Where nothing has served, either part may be unable to give way.
    Status try_loops() {
        ELEVATION_TRY(try_escapes({.loop = Passing::meet}));
        for (const Yielding yielding : {Yielding::both, Yielding::earlier, Yielding::later}) {
            if (stations_.empty()) {
                for (const Passing way : {Passing::under, Passing::meet, Passing::over}) {
                    ELEVATION_TRY(try_out({.loop = way, .yielding = yielding}));
                }
            }
        }
        return {};
    }

    /// The price of spoil to try between that of a profile with too much earth and one with too little. Spoil may
    /// follow the price smoothly, or jump with a structure at the price where the two cost the same.
    [[nodiscard]] double price_between(const Outcome& a, const Outcome& b, bool smoothly) const {
        const double haul = (magnitude(b.spoil) - magnitude(a.spoil)) * corridor_.options.prices.earth.haul;
        return smoothly ? blend(a.spoil_price, b.spoil_price, a.spoil / (a.spoil - b.spoil))
                        : (b.cost - a.cost - haul) / (a.spoil - b.spoil);
    }

    /// Looks for the price of spoil at which the cuttings make the embankments, until haul is a trifle.
    Status balance_earth() {
        const double haul = corridor_.options.prices.earth.haul;
        Outcome same = best_; // With spoil of the same sign as at first.
        std::optional<Outcome> opposite;
        Strategy strategy = strategy_;
        strategy.spoil_price = same.spoil > 0 ? haul / 2 : -haul / 2;
        for (std::int32_t round = 0; round < 4 && magnitude(best_.spoil) * haul > best_.price() / 50; ++round) {
            const Result<Outcome> tilted = try_out(strategy);
            ELEVATION_TRY(tilted);
            if (tilted->cost >= endless) {
                break;
            }
            (tilted->spoil * same.spoil > 0 ? same : opposite.emplace()) = *tilted;
            const double price = opposite ? price_between(same, *opposite, round % 2 == 0) : 2 * strategy.spoil_price;
            strategy.spoil_price = clamped(price, -haul, haul);
            if (magnitude(strategy.spoil_price - tilted->spoil_price) < haul / 100) {
                break;
            }
        }
        return {};
    }

    Corridor& corridor_;
    Workspace& workspace_;
    RoadPlan& plan_;
    EarthworksTable table_;
    Buffer<Stake> stakes_; ///< As surveyed, as are the encounters.
    Buffer<Encounter> encounters_;
    Buffer<RoadStation> stations_; ///< Of the best so far, as are the next three.
    Outcome best_;
    Strategy strategy_;
    Latitude latitude_;
    double to_beat_ = endless; ///< What a profile must cost less than, to take its place.
    Status refusal_;
    bool had_setbacks_ = false; ///< Since `try_escapes` began.
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
