#pragma once

// What is learned from a profile that cannot be built. It is written in the corridor's stakes and encounters, where the
// next search reads it.

#include <elevation/detail/network/curves.hpp>
#include <elevation/detail/network/kinds.hpp>
#include <elevation/detail/network/roadbed.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// What a road does where the ground cannot be shaped to it.
enum class Escape : std::uint8_t {
    follow,    ///< It bends to what the ground can do, and is searched for again only if that is not enough.
    structure, ///< It is searched for again at once, and so is likelier to take a bridge or a tunnel.
    bridge,    ///< It must take one there, as it must a tunnel with the next.
    tunnel,
};

/// The most that `Stake::strictness` grows to.
inline constexpr double strictest = 400;

class Setbacks {
public:
    Setbacks(Corridor& corridor, std::span<const Choice> profile, Escape escape)
        : corridor_(corridor), profile_(profile), escape_(escape) {}

    /// The ground could not be shaped to the profile. Returns a station where.
    std::size_t learn_from(const BedFit& fit) {
        std::size_t found = 0;
        fit.for_misfits([&](std::size_t station, Duty duty, double metres) {
            found = station;
            Stake& stake = corridor_.stakes[station];
            const double height = profile_[station].height;
            if (duty == Duty::clear) {
                // Half way to the next station, the deck rises by only half as much.
                stake.least_deck = larger(stake.least_deck, height + 2 * metres);
            } else if (duty == Duty::cover) {
                stake.highest_floor = smaller(stake.highest_floor, height + metres);
            } else if (duty == Duty::carry && !insists()) {
                // The search may then choose between coming nearer to the ground and leaving it.
                const Range carried = Range::at(height + metres).widened(0.8 * corridor_.most_miss());
                stake.graded =
                    stake.graded.within(metres > 0 ? Range{.low = carried.low} : Range{.high = carried.high});
                stake.no_bridge |= corridor_.is_end(station) && !stake.pin && stake.overlap_count == 0; // It must land.
            } else {
                leave_ground(station);
            }
        });
        return found;
    }

    /// The curves found no room near a station, with this profile as the last that was tried. Returns whether anything
    /// is left to change.
    bool learn_from(std::size_t station, std::span<const Pull> pulls, std::span<const Choice> tried) {
        if (tighten_near(station)) {
            return true;
        }
        return escape_ == Escape::follow ? strike_strained(pulls, tried) || strike_out_near(station)
                                         : strike_out_near(station) || strike_strained(pulls, tried);
    }

private:
    [[nodiscard]] bool insists() const { return escape_ == Escape::bridge || escape_ == Escape::tunnel; }

    void leave_ground(std::size_t station) {
        corridor_.for_stations_near(station, insists() ? corridor_.cell / 2 + corridor_.spacing : 0,
                                    [&](std::size_t i) {
                                        Stake& stake = corridor_.stakes[i];
                                        stake.off_ground = true;
                                        stake.no_tunnel |= escape_ == Escape::bridge;
                                        stake.no_bridge |= escape_ == Escape::tunnel;
                                    });
    }

    /// The search strayed from a window near here, and the curves could not make up for it. Returns whether it can be
    /// made to try harder.
    bool tighten_near(std::size_t station) {
        if (corridor_.stakes[station].strictness >= strictest) {
            return false;
        }
        corridor_.for_stations_near(station, corridor_.grade * corridor_.standard.curve_radius + corridor_.spacing,
                                    [&](std::size_t i) {
                                        double& strictness = corridor_.stakes[i].strictness;
                                        strictness = smaller(20 * strictness, strictest);
                                    });
        return true;
    }

    /// Forbids their kinds to the stations whose windows strain hardest, other than those on another road.
    bool strike_strained(std::span<const Pull> pulls, std::span<const Choice> tried) {
        const auto is_choice = [&](std::size_t i) {
            const Stake& stake = corridor_.stakes[i];
            return !stake.pin && !corridor_.is_end(i) && stake.overlap_count == 0;
        };
        double most = 0;
        double most_of_choices = 0;
        for (std::size_t i = 0; i < pulls.size(); ++i) {
            most = larger(most, pulls[i].strain);
            most_of_choices = larger(most_of_choices, is_choice(i) ? pulls[i].strain : 0);
        }
        if (most_of_choices <= most / 100) {
            return false;
        }
        for (std::size_t i = 0; i < pulls.size(); ++i) {
            Stake& stake = corridor_.stakes[i];
            if (is_choice(i) && pulls[i].strain > most_of_choices / 2) {
                const Roadway kind = tried[i].kind;
                (kind == Roadway::ground ? stake.off_ground
                 : is_tunnel(kind)       ? stake.no_tunnel
                                         : stake.no_bridge) = true;
            }
        }
        return true;
    }

    /// Forbids the nearest choice that may be to blame, within the length of a curve: the way that the profile takes
    /// past a road, or its following of ground that cannot move where no road is crossed.
    bool strike_out_near(std::size_t station) {
        const std::span<Stake> stakes = corridor_.stakes;
        const auto away = [&](std::size_t i) { return magnitude(stakes[i].distance - stakes[station].distance); };
        const Overlap* nearest = nullptr;
        double least = 4 * corridor_.grade * corridor_.standard.curve_radius + 4 * corridor_.cell;
        for (const Overlap& overlap : corridor_.overlaps) {
            if (away(overlap.station) + overlap.gap < least) {
                least = away(overlap.station) + overlap.gap;
                nearest = &overlap;
            }
        }
        std::span<Stake> held;
        const auto is_held = [&](std::size_t i) {
            return profile_[i].kind == Roadway::ground && stakes[i].graded.high < endless;
        };
        static_cast<void>(for_stretches(stakes.size(), is_held, [&](std::size_t first, std::size_t last) {
            const std::span<Stake> stretch = stakes.subspan(first, last - first + 1);
            const double gap = away(clamped(station, first, last));
            if (gap < least && std::none_of(stretch.begin(), stretch.end(),
                                            [](const Stake& stake) { return stake.overlap_count > 0; })) {
                least = gap;
                held = stretch;
            }
            return Status{};
        }));
        for (Stake& stake : held) {
            stake.off_ground = true;
        }
        if (held.empty() && nearest != nullptr) {
            const Passing way = way_for(corridor_, profile_[nearest->station].height - nearest->height);
            corridor_.encounters[nearest->encounter].penalty[static_cast<std::size_t>(way)] = endless;
        }
        return !held.empty() || nearest != nullptr;
    }

    Corridor& corridor_;
    std::span<const Choice> profile_;
    Escape escape_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
