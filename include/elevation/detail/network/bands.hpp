#pragma once

// The heights that are worth trying at each station. Where the grade alone rules a road out, that is found here.

#include <elevation/detail/network/windows.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

class Bands {
public:
    Bands(const Corridor& corridor, const Windows& windows)
        : corridor_(corridor), stakes_(corridor.stakes), windows_(windows), bands_(corridor.allocator) {}

    Status find() {
        ELEVATION_TRY(find_reach());
        narrow_to_the_land();
        return {};
    }

    [[nodiscard]] Range at(std::size_t station) const { return bands_[station].heights; }

private:
    struct Band {
        Range heights{};
        Range wanted{};
    };

    [[nodiscard]] double rise_between(std::size_t a, std::size_t b) const {
        return corridor_.grade * magnitude(stakes_[a].distance - stakes_[b].distance);
    }

    /// Bounds each station by its own windows and, through the grade, by those of all the others.
    Status find_reach() {
        ELEVATION_TRY(bands_.resize(stakes_.size()));
        std::size_t floor_from = 0;
        std::size_t ceiling_from = 0;
        for (std::size_t i = 0; i < stakes_.size(); ++i) {
            const Range own = hull_at(i);
            const Range reach = i == 0 ? Range{} : bands_[i - 1].heights.widened(rise_between(i - 1, i));
            if (own.low > reach.high + 1e-9) {
                return too_steep(ceiling_from, true);
            }
            if (own.high < reach.low - 1e-9) {
                return too_steep(floor_from, false);
            }
            floor_from = own.low >= reach.low ? i : floor_from;
            ceiling_from = own.high <= reach.high ? i : ceiling_from;
            bands_[i].heights = {own.nearest_to(reach.low), own.nearest_to(reach.high)};
        }
        for (std::size_t i = stakes_.size() - 1; i-- > 0;) {
            const Range reach = bands_[i + 1].heights.widened(rise_between(i, i + 1));
            bands_[i].heights = {bands_[i].heights.nearest_to(reach.low), bands_[i].heights.nearest_to(reach.high)};
        }
        return {};
    }

    [[nodiscard]] Range hull_at(std::size_t station) const {
        Range hull = no_heights;
        for (const Window& window : windows_.at(station)) {
            hull = hull.joined(window.heights);
        }
        return hull;
    }

    /// Names the later station that is hardest to reach from this one, or a pin or the end if one is out of reach too.
    [[nodiscard]] Error too_steep(std::size_t from, bool climbs) const {
        const double start = climbs ? hull_at(from).high : hull_at(from).low;
        std::size_t to = from;
        double end = start;
        double grade = 0;
        bool is_asked = false;
        for (std::size_t i = from + 1; i < stakes_.size(); ++i) {
            const double height = hull_at(i).nearest_to(start);
            const double needed =
                100 * (climbs ? height - start : start - height) / (stakes_[i].distance - stakes_[from].distance);
            const bool asked = needed > corridor_.standard.max_grade && (stakes_[i].pin || corridor_.is_end(i));
            if (std::pair{asked, needed} > std::pair{is_asked, grade}) {
                to = i;
                end = height;
                grade = needed;
                is_asked = asked;
            }
        }
        return corridor_.impossible_at(to, windows_.reason_at(to, climbs).message(), " holds it at ", rounded(end),
                                       " m, and ", corridor_.place_of(from).message(), ", ",
                                       windows_.reason_at(from, !climbs).message(), " at ", rounded(start),
                                       " m: a grade of ", rounded(grade), "%, over its limit of ",
                                       corridor_.standard.max_grade, "%");
    }

    /// Nothing is gained by going higher than it takes to pass over everything, or lower than to bore under it.
    void narrow_to_the_land() {
        const double crest = corridor_.grade * corridor_.grade * corridor_.standard.curve_radius / 2;
        const double room = larger(corridor_.separation + 2, smaller(crest, 50.0));
        for (std::size_t i = 0; i < stakes_.size(); ++i) {
            const Stake& stake = stakes_[i];
            Range wanted{stake.ground - corridor_.options.bore_cover, larger(stake.ground, stake.water)};
            const double nearest = hull_at(i).nearest_to(stake.ground);
            wanted = wanted.joined(stake.conduits).joined({nearest, nearest});
            for (const Overlap& overlap : corridor_.overlaps_at(i)) {
                wanted = wanted.joined({overlap.height, overlap.height});
            }
            bands_[i].wanted = wanted.widened(room);
        }
        const auto spread = [&](std::size_t from, std::size_t to) {
            bands_[to].wanted = bands_[to].wanted.joined(bands_[from].wanted.widened(-rise_between(from, to)));
        };
        for (std::size_t i = 1; i < stakes_.size(); ++i) {
            spread(i - 1, i);
        }
        for (std::size_t i = stakes_.size() - 1; i > 0; --i) {
            spread(i, i - 1);
        }
        for (Band& band : bands_) {
            band.heights = {band.heights.nearest_to(band.wanted.low), band.heights.nearest_to(band.wanted.high)};
        }
    }

    const Corridor& corridor_;
    std::span<const Stake> stakes_;
    const Windows& windows_;
    Buffer<Band> bands_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
