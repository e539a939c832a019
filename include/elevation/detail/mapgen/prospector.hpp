#pragma once

#include <elevation/detail/base/random.hpp>
#include <elevation/detail/mapgen/layout.hpp>

namespace elevation::detail::inline ELEVATION_ISA::map_plan {

/// Places expansions a round at a time, each the best of many random tries (Mitchell's best-candidate sampling).
class Prospector {
public:
    Prospector(Layout& layout, Random& random)
        : layout_(layout), motions_(layout.motions()), room_(layout.room()), random_(random),
          first_shape_(random.below(Feature::shapes)) {}

    /// Gives every start one more expansion, or none. See `place_expansion` for `top_radius`.
    bool place_round(std::int32_t round, std::int32_t top_radius) {
        const std::size_t before = layout_.features.size();
        for (std::int32_t start = 0; start < layout_.start_orbits(); ++start) {
            if (!place_expansion(start, round, top_radius)) {
                layout_.features.truncate(before);
                return false;
            }
        }
        return true;
    }

    /// The same, with the largest high ground that fits.
    bool place_round_with_high_ground(std::int32_t round) {
        const std::int32_t largest = clamped(room_ / 21, 2, 6);
        for (std::int32_t radius = random_.between(larger(largest - 1, smaller(largest, 3)), largest); radius >= 2;
             --radius) {
            if (place_round(round, radius)) {
                return true;
            }
        }
        return false;
    }

private:
    /// Whether high ground keeps clear of the map's middle lines and of diagonals that are mirrors.
    [[nodiscard]] bool is_off_axes(const Feature& high) const {
        const std::int32_t x = magnitude(2 * high.centre.x + 1 - layout_.size.width);
        const std::int32_t y = magnitude(2 * high.centre.y + 1 - layout_.size.height);
        return smaller(x, y) >= 2 * (high.reach() + 2); // Room from its own images keeps it off the diagonals.
    }

    /// How well a tile suits a start's next expansion, or 0 if it does not. The first is near home, and the others are
    /// far from every base. None is nearer to another start than to its own.
    [[nodiscard]] std::int64_t merit(const Feature& site, std::int32_t round) const {
        const Tile home = layout_.features[static_cast<std::size_t>(site.start)].centre;
        const std::int64_t from_home = distance_squared(site.centre, home);
        std::int64_t from_bases = layout_.to_own_images(site);
        for (const Feature& other : layout_.features) {
            const std::int64_t distance = layout_.to_nearest(site.centre, other.centre, motions_);
            if (other.kind() == Feature::Kind::start_hill && distance < from_home) {
                return 0;
            }
            from_bases = other.kind() == Feature::Kind::high_ground ? from_bases : smaller(from_bases, distance);
        }
        const std::int64_t natural = squared(clamped(room_ / 3, 16, 44));
        constexpr std::int64_t above_zero = std::int64_t{1} << 32;
        return round > 0 ? from_bases : above_zero + 2 * smaller(from_bases, natural) - from_home;
    }

    /// With high ground whose top has this radius, or with none if it is 0.
    bool place_expansion(std::int32_t start, std::int32_t round, std::int32_t top_radius) {
        const std::int32_t far_side =
            larger(room_ * 3 / 2, layout_.tiles_each() / smaller(layout_.size.width, layout_.size.height));
        const Rect range =
            Rect::at(layout_.features[static_cast<std::size_t>(start)].centre)
                .grown(round == 0 ? smaller(far_side, 56) : far_side)
                .clipped(Rect::of(layout_.size).grown(-smaller(layout_.size.width, layout_.size.height) / 14));
        Feature site{Feature::Kind::expansion, room_ >= 60 && top_radius != 2 ? 6 : 5};
        Feature high{Feature::Kind::high_ground, larger(top_radius, 2),
                     (first_shape_ + start + round / 2) % Feature::shapes};
        site.start = high.start = start;
        const bool has_high_ground = top_radius > 0;
        Tile best{};
        std::int64_t best_merit = 0;
        for (std::int32_t tries = 0; tries < (best_merit == 0 ? 1500 : 60); ++tries) {
            site.centre.x = random_.between(range.x0, range.x1 - 1);
            site.centre.y = random_.between(range.y0, range.y1 - 1);
            const std::int64_t site_merit = merit(site, round);
            if (site_merit > best_merit && layout_.has_room(site) && (!has_high_ground || move_beside(site, high))) {
                best = site.centre;
                best_merit = site_merit;
            }
        }
        if (best_merit == 0) {
            return false;
        }
        site.centre = best;
        layout_.add(site);
        if (has_high_ground) {
            layout_.add(high);
        }
        return true;
    }

    /// Moves high ground to a free side of an expansion, if there is one, broadside on and as near as can be.
    bool move_beside(const Feature& site, Feature& high) {
        Feature moved = high;
        const std::int32_t first = random_.below(16);
        for (std::int32_t bearing = first; bearing < first + 16; bearing += 2) {
            moved.bearing = bearing + (first % 4 < 2 ? 4 : 12);
            std::int32_t distance = site.radius() + high.radius() + Feature::terrace_width;
            do {
                moved.centre = towards(site.centre, bearing, ++distance);
            } while (!keeps_clear(site, moved));
            if (is_off_axes(moved) && layout_.has_room(moved) &&
                layout_.to_nearest(site.centre, moved.centre, motions_.subspan(1)) >=
                    squared(site.radius() + high.reach() + 2)) {
                high = moved;
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] static bool keeps_clear(const Feature& site, const Feature& high) {
        bool clear = true;
        for (const Lobe& lobe : high.lobes()) {
            const std::int32_t least = site.radius() + lobe.radius + high.wobble() + 1;
            clear &= distance_squared(site.centre, high.centre_of(lobe)) >= squared(least);
        }
        return clear;
    }

    Layout& layout_;
    std::span<const Motion> motions_;
    std::int32_t room_;
    Random& random_;
    std::int32_t first_shape_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::map_plan
