#pragma once

#include <elevation/core/detail/random.hpp>
#include <elevation/generate/detail/layout.hpp>
#include <elevation/generate/generate.hpp>

namespace elevation::detail::inline ELEVATION_ISA::map_plan {

/// From this share of ramps up, the starts' hills have their full size and are open all round.
inline constexpr std::int32_t full_hill_share = 36;

/// The number of players that the options ask for, if the symmetry can give each an equal place.
inline Result<std::int32_t> count_players(const GenerateOptions& options) {
    const auto order = static_cast<std::int32_t>(motions_of(options.symmetry).size());
    const std::int32_t players = options.players == 0 ? clamped(order, 2, 4) : options.players;
    // An orbit on a mirror line has half as many tiles.
    const bool has_middle = options.width % 2 == 1 || options.height % 2 == 1;
    const bool halves =
        options.symmetry == Symmetry::dihedral || (options.symmetry == Symmetry::mirror_xy && has_middle);
    if (players % order == 0 || (halves && players == order / 2)) {
        return players;
    }
    return Error{ErrorCode::impossible,
                 "players is ",
                 players,
                 ", and symmetry ",
                 name_of(options.symmetry),
                 " is fair only to ",
                 halves ? (order == 8 ? "4 or " : "2 or ") : "",
                 "a multiple of ",
                 order};
}

/// Places starts at even steps along a ring inside the map's edge, and then expansions a round at a time, each the
/// best of several random tries (Mitchell's best-candidate sampling).
class Siting {
public:
    Siting(Layout& layout, const GenerateOptions& options, std::int32_t players)
        : layout_(layout), features_(layout.features), size_(layout.size), motions_(motions_of(layout.symmetry)),
          options_(options), players_(players), order_(static_cast<std::int32_t>(motions_.size())),
          orbits_(divide_up(players, order_)), tiles_each_(static_cast<std::int32_t>(size_.area()) / players),
          room_(whole_root(tiles_each_)), random_(options.seed, stream), first_shape_(random_.below(Feature::shapes)) {}

    Status run() {
        ELEVATION_TRY(features_.reserve(static_cast<std::size_t>(orbits_ * (1 + 2 * options_.expansions))));
        // A start on a mirror line gains two expansions from each orbit.
        const std::int32_t gain = larger(order_ / players_, 1);
        const std::int32_t rounds = smaller(options_.expansions / gain, larger(tiles_each_ / 2700 / gain, 1));
        // On a crowded map, other starts may leave room for the high ground that these did not.
        std::int32_t round = 0;
        for (std::int32_t tries = 0; tries < 12 && round == 0; ++tries) {
            if (!place_starts()) {
                return Error{ErrorCode::impossible,
                             "a map of ",
                             size_,
                             " has no room for a hill for each of ",
                             players_,
                             " players under symmetry ",
                             name_of(layout_.symmetry)};
            }
            if (rounds == 0 || room_ < least_room_for_high_ground) {
                break;
            }
            round += place_round_with_high_ground(round) ? 1 : 0;
        }
        while (round < rounds &&
               ((round > 0 && round % 2 == 0 && place_round_with_high_ground(round)) || place_round(round, 0))) {
            ++round;
        }
        return {};
    }

private:
    static constexpr std::uint64_t stream = 0x7369746573; // "sites"
    static constexpr std::int32_t least_room_for_high_ground = 30;

    void add(const Feature& feature) { static_cast<void>(features_.push_back(feature)); } // The room is reserved.

    /// The squared distance from a tile to the nearest of a feature's orbit, leaving out the tile itself if `is_own`.
    [[nodiscard]] std::int64_t nearest_image(Tile tile, Tile centre, bool is_own = false) const {
        std::int64_t nearest = INT32_MAX;
        for (const Motion motion : motions_.subspan(is_own ? 1 : 0)) {
            const std::int64_t distance = distance_squared(tile, motion(centre, size_));
            nearest = distance == 0 && is_own && players_ < order_ && features_.empty() ? nearest
                                                                                        : smaller(nearest, distance);
        }
        return nearest;
    }

    /// Whether a feature leaves a way between itself and the map's edge, its images and every other feature.
    [[nodiscard]] bool has_room(const Feature& feature) const {
        const std::int32_t reach = feature.reach();
        const std::int32_t gap = smaller(reach + 1, 4);
        bool clear = Rect::of(size_).grown(-reach - 2).contains(feature.centre) &&
                     nearest_image(feature.centre, feature.centre, true) >= squared(2 * reach + gap);
        for (std::size_t i = 0; clear && i < features_.size(); ++i) {
            clear = nearest_image(feature.centre, features_[i].centre) >= squared(reach + features_[i].reach() + gap);
        }
        return clear;
    }

    /// The tile at `distance` from the south-west corner of the ring, going east first.
    [[nodiscard]] static Tile on_ring(Rect ring, std::int32_t distance) {
        const std::int32_t east = ring.x1 - 1 - ring.x0;
        const std::int32_t north = ring.y1 - 1 - ring.y0;
        distance %= larger(2 * (east + north), 1);
        return {ring.x0 + smaller(distance, east) - clamped(distance - east - north, 0, east),
                ring.y0 + clamped(distance - east, 0, north) - larger(distance - 2 * east - north, 0)};
    }

    /// Where on the ring the first start goes: anywhere under turns, and about half a step from a mirror line.
    [[nodiscard]] std::int32_t first_place(Rect ring, std::int32_t step) {
        const std::int32_t south_middle = ring.size().width / 2;
        const std::int32_t east_middle = ring.size().width - 1 + ring.size().height / 2;
        if (players_ < order_) {
            return layout_.symmetry == Symmetry::dihedral ? 0 : size_.height % 2 == 1 ? east_middle : south_middle;
        }
        const std::int32_t sway = step / (orbits_ == 1 ? 4 : 10);
        const std::int32_t off_line = step / 2 + random_.between(-sway, sway);
        switch (layout_.symmetry) {
        case Symmetry::mirror_x:
        case Symmetry::mirror_xy: return south_middle + off_line;
        case Symmetry::mirror_y: return east_middle + off_line;
        case Symmetry::diagonal:
        case Symmetry::dihedral: return off_line;
        default: return random_.below(step * players_ + 1);
        }
    }

    /// Returns the squared distance between the nearest two starts, or 0 if they do not fit.
    std::int64_t try_starts(Rect ring, std::int32_t first, Feature hill) {
        const std::int32_t length = 2 * (ring.size().width + ring.size().height - 2);
        std::int64_t nearest = INT32_MAX;
        features_.clear();
        for (hill.start = 0; hill.start < orbits_; ++hill.start) {
            hill.centre = on_ring(ring, first + length * hill.start / players_);
            hill.bearing = random_.below(16);
            if (!has_room(hill)) {
                return 0;
            }
            nearest = smaller(nearest, nearest_image(hill.centre, hill.centre, true));
            for (const Feature& other : features_) {
                nearest = smaller(nearest, nearest_image(hill.centre, other.centre));
            }
            add(hill);
        }
        return nearest;
    }

    /// The best of a few tries, with the largest hills that fit.
    bool place_starts() {
        // An open hill is all ramp, so a small share of ramps makes it small.
        const std::int32_t full = clamped(room_ / 9 + 1, 2, 13);
        const std::int32_t least = smaller(full, 6);
        for (std::int32_t radius =
                 least + (full - least) * smaller(options_.ramp_share, full_hill_share) / full_hill_share;
             radius >= 2; --radius) {
            const Feature hill{Feature::Kind::start_hill, radius};
            const std::int32_t inset =
                larger(hill.reach() + 2, radius > 3 ? smaller(size_.width, size_.height) / 8 : 0);
            const Rect ring = Rect::of(size_).grown(-inset);
            const std::int32_t step = 2 * (ring.size().width + ring.size().height - 2) / players_;
            std::int64_t widest = 0;
            std::int32_t best = 0;
            for (std::int32_t tries = 0; !ring.empty() && tries < (widest == 0 ? 200 : 4); ++tries) {
                const std::int32_t first = first_place(ring, step);
                if (const std::int64_t apart = try_starts(ring, first, hill); apart > widest) {
                    widest = apart;
                    best = first;
                }
            }
            if (widest > 0) {
                return try_starts(ring, best, hill) > 0;
            }
        }
        return false;
    }

    /// Whether high ground keeps clear of the map's middle lines and of diagonals that are mirrors.
    [[nodiscard]] bool is_off_axes(const Feature& high) const {
        const std::int32_t x = magnitude(2 * high.centre.x + 1 - size_.width);
        const std::int32_t y = magnitude(2 * high.centre.y + 1 - size_.height);
        return smaller(x, y) >= 2 * (high.reach() + 2); // Room from its own images keeps it off the diagonals.
    }

    /// How well a tile suits a start's next expansion, or 0 if it does not. The first is near home, and the others are
    /// far from every base. None is nearer to another start than to its own.
    [[nodiscard]] std::int64_t merit(const Feature& site, std::int32_t round) const {
        const Tile home = features_[static_cast<std::size_t>(site.start)].centre;
        const std::int64_t from_home = distance_squared(site.centre, home);
        std::int64_t from_bases = nearest_image(site.centre, site.centre, true);
        for (const Feature& other : features_) {
            const std::int64_t distance = nearest_image(site.centre, other.centre);
            if (other.kind() == Feature::Kind::start_hill && distance < from_home) {
                return 0;
            }
            from_bases = other.kind() == Feature::Kind::high_ground ? from_bases : smaller(from_bases, distance);
        }
        const std::int64_t natural = squared(clamped(room_ / 3, 16, 44));
        return round > 0 ? from_bases : INT32_MAX + 2 * smaller(from_bases, natural) - from_home + INT32_MAX;
    }

    /// With high ground whose top has this radius, or with none if it is 0.
    bool place_expansion(std::int32_t start, std::int32_t round, std::int32_t top_radius) {
        const std::int32_t far_side = larger(room_ * 3 / 2, tiles_each_ / smaller(size_.width, size_.height));
        const Rect range = Rect::at(features_[static_cast<std::size_t>(start)].centre)
                               .grown(round == 0 ? smaller(far_side, 56) : far_side)
                               .clipped(Rect::of(size_).grown(-smaller(size_.width, size_.height) / 14));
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
            if (site_merit > best_merit && has_room(site) && (!has_high_ground || move_beside(site, high))) {
                best = site.centre;
                best_merit = site_merit;
            }
        }
        if (best_merit == 0) {
            return false;
        }
        site.centre = best;
        add(site);
        if (has_high_ground) {
            add(high);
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
            if (is_off_axes(moved) && has_room(moved) &&
                nearest_image(site.centre, moved.centre, true) >= squared(site.radius() + high.reach() + 2)) {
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

    /// Gives every start one more expansion, or none.
    bool place_round(std::int32_t round, std::int32_t top_radius) {
        const std::size_t before = features_.size();
        for (std::int32_t start = 0; start < orbits_; ++start) {
            if (!place_expansion(start, round, top_radius)) {
                features_.truncate(before);
                return false;
            }
        }
        return true;
    }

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

    const Layout& layout_;
    Buffer<Feature>& features_;
    Size size_;
    std::span<const Motion> motions_;
    const GenerateOptions& options_;
    std::int32_t players_;
    std::int32_t order_;
    std::int32_t orbits_; ///< Of starts.
    std::int32_t tiles_each_;
    std::int32_t room_; ///< The side of a square of `tiles_each_`.
    Random random_;
    std::int32_t first_shape_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::map_plan
