#pragma once

// A search picks a surveyed road's way past everything (search.hpp), the profile gets its exact curves and settles to
// its least cost (curves.hpp), and the ground is shaped to it (roadbed.hpp). Where a later step finds that an earlier
// one chose what cannot be built, they run again with that in mind (hairpins.hpp, setbacks.hpp). That goes by rule of
// thumb, so choosing.hpp tries a few rules.

#include <elevation/detail/network/hairpins.hpp>
#include <elevation/detail/network/search.hpp>
#include <elevation/detail/network/setbacks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// What is settled before the search, because it cannot be seen from one station.
struct Strategy {
    double spoil_price = 0;        ///< See `Pricing::set_spoil_price`.
    std::optional<Passing> loop{}; ///< How the road passes its own earlier part. None: whichever it is nearest to.
    Yielding yielding = Yielding::both;
    Escape escape = Escape::follow;
};

/// How a profile came out.
struct Outcome {
    double cost = endless;  ///< With haul, and with the penalties of its windows and for crowding.
    double penalty = 0;     ///< Those alone.
    double spoil = 0;       ///< Cubic metres dug and not filled.
    double spoil_price = 0; ///< Of its strategy.
    double first_cost = 0;  ///< Of the first profile that the search found. No other escape would do much better.

    [[nodiscard]] double price() const { return cost - penalty; }
};

/// Works out one profile. It leaves what it struck out in the corridor's stakes and encounters.
class Planner {
public:
    Planner(Corridor& corridor, const EarthworksTable& table, Workspace& workspace, RoadPlan& plan,
            const Strategy& strategy)
        : corridor_(corridor), table_(table), workspace_(workspace), plan_(plan), strategy_(strategy),
          windows_(corridor), pricing_(corridor), curves_(corridor), profile_(corridor.allocator),
          trial_(corridor.allocator), pulls_(corridor.allocator) {}

    /// Sets the plan's stations. What is left to do to a profile seldom makes it cheaper, so one that already costs
    /// `to_beat` is returned as it is, only to be compared.
    Result<Outcome> run(double to_beat) {
        pricing_.set_spoil_price(strategy_.spoil_price);
        ELEVATION_TRY(pulls_.resize(corridor_.stakes.size()));
        ELEVATION_TRY(plan_.stations.resize(corridor_.stakes.size()));
        ELEVATION_TRY(search());
        first_cost_ = outcome_of(profile_).cost;
        if (strategy_.yielding != Yielding::both && part_hairpins(corridor_, profile_, strategy_.yielding)) {
            ELEVATION_TRY(search());
        }
        for (std::int32_t attempt = 1;; ++attempt) {
            std::optional<std::size_t> stuck;
            ELEVATION_TRY(assign(stuck, add_curves(to_beat)));
            const Status setback = stuck                                 ? learn_from_curves(*stuck)
                                   : outcome_of(profile_).cost < to_beat ? try_building()
                                                                         : Status{};
            if (setback) {
                return outcome_of(profile_);
            }
            if (setback.error().code() != ErrorCode::impossible || attempt == most_attempts || is_at_a_loss_) {
                return setback.error();
            }
            // Once a choice is struck out, why that was says more than the search's own failure does.
            if (const Status found = search(); !found) {
                return found.error().code() == ErrorCode::impossible ? setback.error() : found.error();
            }
        }
    }

    /// Whether another escape might have gone another way.
    [[nodiscard]] bool had_setbacks() const { return had_setbacks_; }

private:
    static constexpr std::int32_t most_attempts = 40;

    /// Returns the setback, as does the next. Both write what they learn from it in the corridor.
    Status learn_from_curves(std::size_t stuck) {
        const Error setback = corridor_.impossible_at(
            stuck, "it cannot keep both its grade of ", corridor_.standard.max_grade, "% and its curve_radius of ",
            corridor_.standard.curve_radius, " m, because of ", windows_.reason_near(stuck).message());
        had_setbacks_ |= corridor_.stakes[stuck].strictness >= strictest;
        is_at_a_loss_ = !Setbacks{corridor_, profile_, strategy_.escape}.learn_from(stuck, pulls_, trial_);
        return setback;
    }

    Status try_building() {
        if (const std::optional<std::size_t> loop = pin_own_crossings()) {
            return corridor_.impossible_at(*loop, "it can neither meet nor clear itself within its grade of ",
                                           corridor_.standard.max_grade, "%");
        }
        if (const std::optional<std::size_t> hairpin = part_hairpins(corridor_, profile_, strategy_.yielding)) {
            return too_close_at(*hairpin);
        }
        return shape_ground();
    }

    [[nodiscard]] Error too_close_at(std::size_t station) const {
        return corridor_.impossible_at(station, "ground in cells of ", rounded(corridor_.cell),
                                       " m cannot follow it within its grade of ", corridor_.standard.max_grade,
                                       "%: it is too close to itself, or to ground that cannot move");
    }

    Status search() {
        ELEVATION_TRY(windows_.find());
        return ProfileSearch{corridor_, windows_, pricing_, table_}.run(profile_);
    }

    [[nodiscard]] Outcome outcome_of(std::span<const Choice> profile) const {
        const Pricing plain{corridor_};
        Outcome outcome{.cost = 0, .spoil_price = strategy_.spoil_price, .first_cost = first_cost_};
        for (std::size_t i = 0; i < profile.size(); ++i) {
            const Choice& choice = profile[i];
            outcome.spoil += plain.spoil(corridor_.stakes[i], choice.kind, choice.height);
            const Roadway last = profile[i == 0 ? 0 : i - 1].kind;
            const double change = plain.change_at(corridor_.stakes[i], last, choice.kind);
            outcome.cost += plain.estimate(corridor_.stakes[i], choice.kind, choice.height) + change + choice.penalty;
            outcome.penalty += choice.penalty + change - plain.change(last, choice.kind);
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
            const auto cost_at = [&](double rise) {
                return pricing_.estimate(stake, choice.kind, choice.height + rise);
            };
            const double above = cost_at(step);
            const double below = cost_at(-step);
            const double slope = (above - below) / (2 * step);
            const double stiffness = larger(larger((above + below - 2 * cost_at(0)) / (step * step), stake.length / 20),
                                            magnitude(slope) / larger(magnitude(choice.height - stake.ground), step));
            const bool stays =
                leeway == Leeway::held_down && choice.kind == Roadway::ground && stake.graded.high < endless;
            Range allowed = leeway == Leeway::own_window ? choice.window : windows_.around(i, choice.window);
            allowed.high = stays ? choice.window.high : allowed.high;
            pulls_[i] = {{allowed, choice.height - slope / stiffness, stiffness}, choice.height};
        }
    }

    LeastSquares& set_up_curves() {
        LeastSquares& problem = curves_.set_up(pulls_);
        add_hairpins(corridor_, trial_, problem);
        return problem;
    }

    /// With the least leeway from this one on that will do. Returns the station where none does.
    Result<std::optional<std::size_t>> fit_curves(Leeway least) {
        std::optional<std::size_t> stuck = 0;
        for (const Leeway leeway : {Leeway::own_window, Leeway::held_down, Leeway::any_window}) {
            if (stuck && leeway >= least) {
                set_pulls(leeway);
                set_up_curves();
                ELEVATION_TRY(assign(stuck, curves_.solve(pulls_)));
            }
        }
        return stuck;
    }

    /// Replaces the profile by the cheapest of a few rounds of fitting, or returns the station where there is none.
    Result<std::optional<std::size_t>> add_curves(double to_beat) {
        ELEVATION_TRY(trial_.assign(profile_));
        double least = endless;
        std::optional<std::size_t> stuck;
        for (std::int32_t round = 0; round < 5; ++round) {
            ELEVATION_TRY(assign(stuck, fit_curves(round == 0 ? Leeway::own_window : Leeway::held_down)));
            if (stuck) {
                break;
            }
            for (std::size_t i = 0; i < trial_.size(); ++i) {
                trial_[i].height = pulls_[i].height;
            }
            const Result<double> cost = choose_kinds(corridor_, windows_, pricing_, trial_);
            ELEVATION_TRY(cost);
            const Outcome outcome = *cost < endless ? outcome_of(trial_) : Outcome{};
            // The rounds that are left would gain a trifle, or not enough to matter.
            const bool has_settled = *cost < endless && (magnitude(outcome.cost - least) < outcome.price() / 400 ||
                                                         outcome.cost - to_beat > outcome.price() / 16);
            if (outcome.cost < least) {
                least = outcome.cost;
                ELEVATION_TRY(profile_.assign(trial_));
            }
            if (has_settled) {
                break;
            }
        }
        return least < endless ? std::nullopt : std::optional{stuck.value_or(0)};
    }

    /// Shapes the ground to the profile, which bends if it must.
    Status shape_ground() {
        for (bool may_bend = strategy_.escape == Escape::follow;; may_bend = false) {
            Roadbed roadbed{corridor_, take_stations()};
            ELEVATION_TRY(roadbed.lay(workspace_));
            if (roadbed.fit().holds()) {
                return {};
            }
            had_setbacks_ = true;
            if (!may_bend) {
                return too_close_at(Setbacks{corridor_, profile_, strategy_.escape}.learn_from(roadbed.fit()));
            }
            ELEVATION_TRY(bend_to(roadbed.fit()));
        }
    }

    /// Fits the profile and the ground together, so the road gives way where that costs least.
    Status bend_to(const BedFit& ground) {
        ELEVATION_TRY(trial_.assign(profile_));
        set_pulls(Leeway::own_window);
        for (std::size_t i = 0; i < pulls_.size(); ++i) {
            if (const std::size_t twin = corridor_.stakes[i].twin; twin != no_station) {
                pulls_[i].wish.allowed = Range::at(profile_[i].height);
                pulls_[twin].wish.allowed = Range::at(profile_[twin].height);
            }
        }
        ground.add_to(set_up_curves(), true);
        ELEVATION_TRY(curves_.solve(pulls_));
        for (std::size_t i = 0; i < pulls_.size(); ++i) {
            profile_[i].height = pulls_[i].height;
        }
        return {};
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
                const double later_share = strategy_.yielding == Yielding::both    ? 0.5
                                           : strategy_.yielding == Yielding::later ? 1
                                                                                   : 0;
                const double height = profile_[i].height + later_share * (wanted - rise);
                earlier = earlier.value_or(later.value_or(height) - wanted);
                later = later.value_or(*earlier + wanted);
                changed = i;
            }
        }
        return changed;
    }

    std::span<const RoadStation> take_stations() {
        for (std::size_t i = 0; i < profile_.size(); ++i) {
            const Stake& stake = corridor_.stakes[i];
            const double ground = ground_at(corridor_.heights, stake.at).value_or(stake.ground);
            plan_.stations[i] = {stake.at, stake.distance, profile_[i].height, ground, profile_[i].kind};
        }
        return plan_.stations;
    }

    Corridor& corridor_;
    const EarthworksTable& table_;
    Workspace& workspace_;
    RoadPlan& plan_;
    Strategy strategy_;
    Windows windows_;
    Pricing pricing_;
    CurveFit curves_;
    Buffer<Choice> profile_;
    Buffer<Choice> trial_;
    Buffer<Pull> pulls_;
    double first_cost_ = 0;
    bool had_setbacks_ = false;
    bool is_at_a_loss_ = false; ///< Nothing is left to strike out.
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
