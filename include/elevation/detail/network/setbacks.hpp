#pragma once

// What is learned from a profile that cannot be built. It is written in the corridor's stakes and encounters, where the
// next search reads it. A price comes before a ban, since a ban often buys a bridge that a small change would spare.

#include <elevation/detail/network/curves.hpp>
#include <elevation/detail/network/roadbed.hpp>
#include <elevation/detail/network/search.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// What a road does where the ground cannot be shaped to it.
enum class Escape : std::uint8_t {
    follow,    ///< It is drawn to what the ground can do, as the two sides of a hairpin are to the samples they share.
    structure, ///< It takes a bridge or a tunnel at once.
    bridge,
    tunnel,
};

/// The most that `Stake::strictness` grows to.
inline constexpr double strictest = 400;

class Setbacks {
public:
    Setbacks(Corridor& corridor, std::span<const Choice> profile, Escape escape)
        : corridor_(corridor), profile_(profile), escape_(escape) {}

    /// Returns a station where the ground could not be shaped to the profile, if there is one.
    std::optional<std::size_t> learn_from(const BedFit& fit) {
        const std::span<Stake> stakes = corridor_.stakes;
        for (std::size_t i = 0; i < stakes.size(); ++i) {
            stakes[i].bed = profile_[i].kind == Roadway::ground ? corridor_.ground_after(stakes[i].at) : stakes[i].bed;
        }
        std::optional<std::size_t> found;
        bool needs_search = false;
        fit.for_misfits([&](std::size_t station, Misfit misfit) {
            Stake& stake = stakes[station];
            stake.misfits += std::exchange(found, station) == station ? 0 : 1;
            const std::int32_t patience = misfit == Misfit::shared ? 8 : misfit == Misfit::held ? 3 : 0;
            const bool leaves = stake.misfits > patience || escape_ != Escape::follow;
            if (leaves) {
                leave_ground(station);
            } else {
                draw_to_bed(station, misfit);
            }
            needs_search |= leaves || misfit == Misfit::held || stake.misfits == patience / 2;
        });
        fit.for_buried([&](std::size_t station, double depth) {
            // Half way to the next station, the deck rises by only half as much.
            stakes[station].least_deck = larger(stakes[station].least_deck, profile_[station].height + 2 * depth);
            needs_search = true;
            found = station;
        });
        is_slight_ = found && !needs_search;
        return found;
    }

    /// Whether that was so slight that the profile need only be fitted again, without a search.
    [[nodiscard]] bool is_slight() const { return is_slight_; }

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
    /// The pull grows each time. It is only a price, so the search may still find a structure cheaper.
    void draw_to_bed(std::size_t station, Misfit misfit) {
        const double pull = std::pow(misfit == Misfit::shared ? 2 : 6, corridor_.stakes[station].misfits);
        const double reach = misfit == Misfit::shared ? corridor_.cell : 0;
        corridor_.for_stations_near(station, reach, [&](std::size_t i) {
            Stake& stake = corridor_.stakes[i];
            stake.bed_pull = profile_[i].kind == Roadway::ground ? larger(stake.bed_pull, pull) : stake.bed_pull;
        });
    }

    void leave_ground(std::size_t station) {
        const Escape way = escape_;
        const bool insists = way == Escape::bridge || way == Escape::tunnel;
        corridor_.for_stations_near(station, insists ? corridor_.cell / 2 + corridor_.spacing : 0, [&](std::size_t i) {
            Stake& stake = corridor_.stakes[i];
            stake.off_ground = true;
            stake.no_tunnel |= way == Escape::bridge;
            stake.no_bridge |= way == Escape::tunnel;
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
    bool is_slight_ = false;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
