#pragma once

// A search picks a surveyed road's way past everything (search.hpp), the profile gets its exact curves and settles to
// its least cost (curves.hpp), and the ground is shaped to it (roadbed.hpp). Where a later step finds that an earlier
// one chose what cannot be built, they run again with that in mind (setbacks.hpp). That goes by rule of thumb, so
// choosing.hpp tries a few rules.

#include <elevation/detail/network/clearing.hpp>
#include <elevation/detail/network/setbacks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// A twentieth of the pavement's price, and more where the cells are too wide for the ground to follow such a curve.
[[nodiscard]] inline double bending_cost(const Corridor& corridor) {
    const double coarseness = larger(corridor.cell * corridor.cell / 2 / corridor.standard.curve_radius, 1.0);
    return corridor.options.prices.pavement * corridor.standard.width / 20 * smaller(coarseness * coarseness, 1e4);
}

/// What is settled before the search, because it cannot be seen from one station.
struct Strategy {
    double spoil_price = 0;        ///< See `Pricing::set_spoil_price`.
    std::optional<Passing> loop{}; ///< How the road passes its own earlier part. None: whichever it is nearest to.
    double later_share = 0.5;      ///< How much of the change of height for that falls to the later part.
    Escape escape = Escape::follow;
};

/// How a profile came out.
struct Outcome {
    double cost = endless;  ///< With haul, and with the penalties of its windows.
    double spoil = 0;       ///< Cubic metres dug and not filled.
    double spoil_price = 0; ///< Of its strategy.
    double first_cost = 0;  ///< Of the first profile that the search found. No other escape would do much better.
};

/// Works out one profile. It leaves what it struck out in the corridor's stakes and encounters.
class Planner {
public:
    Planner(Corridor& corridor, RoadPlan& plan, const Strategy& strategy)
        : corridor_(corridor), plan_(plan), strategy_(strategy), windows_(corridor), pricing_(corridor),
          curves_(corridor.grade, corridor.standard.curve_radius, bending_cost(corridor), corridor.allocator),
          profile_(corridor.allocator), trial_(corridor.allocator), pulls_(corridor.allocator) {}

    /// Sets the plan's stations. Shaping the ground seldom makes a profile cheaper, so one that already costs `to_beat`
    /// is returned as it is, only to be compared.
    Result<Outcome> run(double to_beat) {
        pricing_.set_spoil_price(strategy_.spoil_price);
        ELEVATION_TRY(curves_.reserve(corridor_.stakes.size()));
        ELEVATION_TRY(pulls_.resize(corridor_.stakes.size()));
        ELEVATION_TRY(plan_.stations.resize(corridor_.stakes.size()));
        // Once a choice is struck out, why that was says more than the search's own failure does.
        std::optional<Error> setback;
        double first_cost = 0;
        bool must_search = true;
        for (std::int32_t attempt = 0; attempt < most_attempts; ++attempt) {
            const Status found = std::exchange(must_search, true) ? search() : Status{};
            if (!found) {
                return found.error().code() == ErrorCode::impossible ? setback.value_or(found.error()) : found.error();
            }
            first_cost = attempt == 0 ? outcome_of(profile_).cost : first_cost;
            std::optional<std::size_t> stuck;
            ELEVATION_TRY(assign(stuck, add_curves()));
            Setbacks setbacks{corridor_, profile_, strategy_.escape};
            if (stuck) {
                setback =
                    corridor_.impossible_at(*stuck, "it cannot keep both its grade of ", corridor_.standard.max_grade,
                                            "% and its curve_radius of ", corridor_.standard.curve_radius,
                                            " m, because of ", windows_.reason_near(*stuck).message());
                if (!setbacks.learn_from(*stuck, pulls_, trial_)) {
                    break;
                }
            } else if (const std::optional<std::size_t> loop = pin_own_crossings()) {
                setback = corridor_.impossible_at(*loop, "it can neither meet nor clear itself within its grade of ",
                                                  corridor_.standard.max_grade, "%");
            } else {
                Outcome outcome = outcome_of(profile_);
                outcome.first_cost = first_cost;
                if (outcome.cost >= to_beat) {
                    return outcome;
                }
                Roadbed roadbed{corridor_, take_stations()};
                ELEVATION_TRY(roadbed.lay());
                std::optional<std::size_t> misfit = setbacks.learn_from(roadbed.fit());
                must_search = !setbacks.is_slight();
                ELEVATION_TRY(misfit ? Status{} : assign(misfit, DeckClearing(corridor_, plan_.stations).run()));
                if (!misfit) {
                    return outcome;
                }
                setback = corridor_.impossible_at(
                    *misfit, "ground in cells of ", rounded(corridor_.cell), " m cannot follow it within its grade of ",
                    corridor_.standard.max_grade, "%: it is too close to itself, or to ground that cannot move");
            }
        }
        return *setback;
    }

private:
    static constexpr std::int32_t most_attempts = 40;

    Status search() {
        ELEVATION_TRY(windows_.find());
        return ProfileSearch{corridor_, windows_, pricing_}.run(profile_);
    }

    [[nodiscard]] Outcome outcome_of(std::span<const Choice> profile) const {
        const Pricing plain{corridor_};
        Outcome outcome{0, 0, strategy_.spoil_price};
        for (std::size_t i = 0; i < profile.size(); ++i) {
            const Choice& choice = profile[i];
            outcome.spoil += plain.spoil(corridor_.stakes[i], choice.kind, choice.height);
            outcome.cost += plain.estimate(corridor_.stakes[i], choice.kind, choice.height) +
                            plain.change(profile[i == 0 ? 0 : i - 1].kind, choice.kind) +
                            window_near(windows_.at(i), choice.kind, choice.height, window_slack)->penalty;
        }
        outcome.cost += magnitude(outcome.spoil) * corridor_.options.prices.earth.haul;
        return outcome;
    }

    /// How far the fitting may move a station.
    enum class Leeway : std::uint8_t {
        own_window, ///< So it keeps its kind.
        held_down,  ///< Into other windows too, but not up from ground that cannot move onto a bridge.
        any_window,
    };

    /// Stands a parabola in for the cost of each station, with the same slope, and with its foot no farther away than
    /// the ground is.
    void set_pulls(Leeway leeway) {
        constexpr double step = 0.5;
        for (std::size_t i = 0; i < trial_.size(); ++i) {
            const Stake& stake = corridor_.stakes[i];
            const Choice& choice = trial_[i];
            const auto cost_at = [&](double rise) { return pricing_.guide(stake, choice.kind, choice.height + rise); };
            const double above = cost_at(step);
            const double below = cost_at(-step);
            const double slope = (above - below) / (2 * step);
            const double stiffness = larger(larger((above + below - 2 * cost_at(0)) / (step * step), stake.length / 20),
                                            magnitude(slope) / larger(magnitude(choice.height - stake.ground), step));
            const bool stays =
                leeway == Leeway::held_down && choice.kind == Roadway::ground && stake.graded.high < endless;
            Range allowed = leeway == Leeway::own_window ? choice.window : windows_.around(i, choice.window);
            allowed.high = stays ? choice.window.high : allowed.high;
            pulls_[i] = {stake.distance, choice.height - slope / stiffness, stiffness, allowed, choice.height};
        }
    }

    /// With the least leeway from this one on that will do. Returns the station where none does.
    std::optional<std::size_t> fit_curves(Leeway least) {
        std::optional<std::size_t> stuck = 0;
        for (const Leeway leeway : {Leeway::own_window, Leeway::held_down, Leeway::any_window}) {
            if (stuck && leeway >= least) {
                set_pulls(leeway);
                stuck = curves_.fit(pulls_);
            }
        }
        return stuck;
    }

    /// Replaces the profile by the cheapest of a few rounds of fitting, or returns the station where there is none.
    Result<std::optional<std::size_t>> add_curves() {
        ELEVATION_TRY(trial_.assign(profile_));
        const double trifle =
            corridor_.options.prices.pavement * corridor_.standard.width * corridor_.stakes.back().distance / 200;
        double least = endless;
        std::optional<std::size_t> stuck;
        for (std::int32_t round = 0; round < 5; ++round) {
            stuck = fit_curves(round == 0 ? Leeway::own_window : Leeway::held_down);
            if (stuck) {
                break;
            }
            for (std::size_t i = 0; i < trial_.size(); ++i) {
                trial_[i].height = pulls_[i].height;
            }
            const Result<double> cost = choose_kinds(corridor_, windows_, pricing_, trial_);
            ELEVATION_TRY(cost);
            double billed = *cost < endless ? outcome_of(trial_).cost : endless;
            for (std::size_t i = 0; i < trial_.size(); ++i) {
                billed += pricing_.misfit(corridor_.stakes[i], trial_[i].kind, trial_[i].height);
            }
            const bool has_settled = billed < endless && magnitude(billed - least) < trifle;
            if (billed < least) {
                least = billed;
                ELEVATION_TRY(profile_.assign(trial_));
            }
            if (has_settled) {
                break;
            }
        }
        return least < endless ? std::nullopt : std::optional{stuck.value_or(0)};
    }

    /// Where the road crosses itself, pins both stations to meet or to clear. Returns a station that was not so
    /// already.
    std::optional<std::size_t> pin_own_crossings() {
        std::optional<std::size_t> changed;
        for (std::size_t i = 0; i < profile_.size(); ++i) {
            const std::size_t twin = corridor_.stakes[i].twin;
            if (twin == no_station) {
                continue;
            }
            const double rise = profile_[i].height - profile_[twin].height;
            const Passing way = strategy_.loop.value_or(way_for(corridor_, rise));
            const double wanted = way == Passing::meet   ? 0
                                  : way == Passing::over ? larger(rise, corridor_.separation)
                                                         : smaller(rise, -corridor_.separation);
            if (magnitude(rise - wanted) > window_slack) {
                std::optional<double>& later = corridor_.stakes[i].pin;
                std::optional<double>& earlier = corridor_.stakes[twin].pin;
                const double height = profile_[i].height + strategy_.later_share * (wanted - rise);
                earlier = earlier.value_or(later.value_or(height) - wanted);
                later = later.value_or(*earlier + wanted);
                changed = i;
            }
            const std::size_t upper = way == Passing::over ? i : twin;
            const std::size_t lower = i + twin - upper;
            if (way != Passing::meet && !is_tunnel(profile_[lower].kind) && lift_off_ground(upper)) {
                changed = i;
            }
        }
        return changed;
    }

    /// Returns whether any station near this one was on the ground.
    bool lift_off_ground(std::size_t station) {
        const double reach = (2 * corridor_.half_width + 2 * triangle_reach) * corridor_.cell;
        bool lifted = false;
        corridor_.for_stations_near(station, reach, [&](std::size_t i) {
            corridor_.stakes[i].off_ground = true;
            lifted |= profile_[i].kind == Roadway::ground;
        });
        return lifted;
    }

    std::span<const RoadStation> take_stations() {
        for (std::size_t i = 0; i < profile_.size(); ++i) {
            const Stake& stake = corridor_.stakes[i];
            plan_.stations[i] = {stake.at, stake.distance, profile_[i].height, stake.ground, profile_[i].kind};
        }
        return plan_.stations;
    }

    Corridor& corridor_;
    RoadPlan& plan_;
    Strategy strategy_;
    Windows windows_;
    Pricing pricing_;
    CurveFit curves_;
    Buffer<Choice> profile_;
    Buffer<Choice> trial_;
    Buffer<Pull> pulls_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
