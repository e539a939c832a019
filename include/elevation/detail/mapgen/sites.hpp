#pragma once

// Chooses where the starts, the expansions and their high ground go, before the map has any height.

#include <elevation/detail/base/random.hpp>
#include <elevation/detail/mapgen/layout.hpp>
#include <elevation/generate/generate.hpp>

namespace elevation::detail::inline ELEVATION_ISA::mapgen {

/// From this share of ramps up, the starts' hills have their full size and are open all round.
inline constexpr std::int32_t full_hill_share = 36;

/// Places starts at even steps along a ring inside the map's edge.
class StartPlacer {
public:
    StartPlacer(Layout& layout, Random& random) : layout_(layout), random_(random) {}

    /// Replaces all the landmarks with starts, on the largest hills that fit. False if none do.
    bool place(std::int32_t ramp_share) {
        // An open hill is all ramp, so a small share of ramps makes it small.
        const std::int32_t full = clamped(layout_.room() / 9 + 1, 2, 13);
        const std::int32_t least = smaller(full, 6);
        const std::int32_t wanted = least + (full - least) * smaller(ramp_share, full_hill_share) / full_hill_share;
        for (std::int32_t radius = wanted; radius >= 2; --radius) {
            if (place_best({Landmark::Kind::start_hill, radius})) {
                return true;
            }
        }
        return false;
    }

private:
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
        if (layout_.has_starts_on_mirror()) {
            return layout_.symmetry == Symmetry::dihedral ? 0
                   : layout_.size.height % 2 == 1         ? east_middle
                                                          : south_middle;
        }
        const std::int32_t sway = step / (layout_.start_orbits() == 1 ? 4 : 10);
        const std::int32_t off_line = step / 2 + random_.between(-sway, sway);
        switch (layout_.symmetry) {
        case Symmetry::mirror_x:
        case Symmetry::mirror_xy: return south_middle + off_line;
        case Symmetry::mirror_y: return east_middle + off_line;
        case Symmetry::diagonal:
        case Symmetry::dihedral: return off_line;
        default: return random_.below(step * layout_.players + 1);
        }
    }

    /// Returns the squared distance between the nearest two starts, or 0 if they do not fit.
    std::int64_t try_starts(Rect ring, std::int32_t first, Landmark hill) {
        const std::int32_t length = 2 * (ring.size().width + ring.size().height - 2);
        std::int64_t nearest = INT32_MAX;
        layout_.landmarks.clear();
        for (hill.start = 0; hill.start < layout_.start_orbits(); ++hill.start) {
            hill.centre = on_ring(ring, first + length * hill.start / layout_.players);
            hill.bearing = random_.below(16);
            if (!layout_.has_room(hill)) {
                return 0;
            }
            nearest = smaller(nearest, layout_.to_own_images(hill));
            for (const Landmark& other : layout_.landmarks) {
                nearest = smaller(nearest, layout_.to_nearest(hill.centre, other.centre, layout_.motions()));
            }
            layout_.add(hill);
        }
        return nearest;
    }

    /// Of a few tries, keeps the one whose starts are farthest apart.
    bool place_best(const Landmark& hill) {
        const std::int32_t margin = hill.radius() > 3 ? smaller(layout_.size.width, layout_.size.height) / 8 : 0;
        const Rect ring = Rect::of(layout_.size).grown(-larger(hill.reach() + 2, margin));
        const std::int32_t step = 2 * (ring.size().width + ring.size().height - 2) / layout_.players;
        std::int64_t widest = 0;
        std::int32_t best = 0;
        for (std::int32_t tries = 0; !ring.empty() && tries < (widest == 0 ? 200 : 4); ++tries) {
            const std::int32_t first = first_place(ring, step);
            if (const std::int64_t apart = try_starts(ring, first, hill); apart > widest) {
                widest = apart;
                best = first;
            }
        }
        return widest > 0 && try_starts(ring, best, hill) > 0;
    }

    Layout& layout_;
    Random& random_;
};

/// Places expansions a round at a time, each the best of many random tries (Mitchell's best-candidate sampling).
class ExpansionPlacer {
public:
    ExpansionPlacer(Layout& layout, Random& random)
        : layout_(layout), motions_(layout.motions()), room_(layout.room()), random_(random),
          first_shape_(random.below(Landmark::shapes)) {}

    /// Gives every start one more expansion, or none. See `place_expansion` for `top_radius`.
    bool place_round(std::int32_t round, std::int32_t top_radius) {
        const std::size_t before = layout_.landmarks.size();
        for (std::int32_t start = 0; start < layout_.start_orbits(); ++start) {
            if (!place_expansion(start, round, top_radius)) {
                layout_.landmarks.truncate(before);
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
    [[nodiscard]] bool is_off_axes(const Landmark& high) const {
        const std::int32_t x = magnitude(2 * high.centre.x + 1 - layout_.size.width);
        const std::int32_t y = magnitude(2 * high.centre.y + 1 - layout_.size.height);
        return smaller(x, y) >= 2 * (high.reach() + 2); // Room from its own images keeps it off the diagonals.
    }

    /// How well a tile suits a start's next expansion, or 0 if it does not. The first is near home, and the others are
    /// far from every base. None is nearer to another start than to its own.
    [[nodiscard]] std::int64_t merit(const Landmark& site, std::int32_t round) const {
        const Tile home = layout_.landmarks[static_cast<std::size_t>(site.start)].centre;
        const std::int64_t from_home = distance_squared(site.centre, home);
        std::int64_t from_bases = layout_.to_own_images(site);
        for (const Landmark& other : layout_.landmarks) {
            const std::int64_t distance = layout_.to_nearest(site.centre, other.centre, motions_);
            if (other.kind() == Landmark::Kind::start_hill && distance < from_home) {
                return 0;
            }
            from_bases = other.kind() == Landmark::Kind::high_ground ? from_bases : smaller(from_bases, distance);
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
            Rect::at(layout_.landmarks[static_cast<std::size_t>(start)].centre)
                .grown(round == 0 ? smaller(far_side, 56) : far_side)
                .clipped(Rect::of(layout_.size).grown(-smaller(layout_.size.width, layout_.size.height) / 14));
        Landmark site{Landmark::Kind::expansion, room_ >= 60 && top_radius != 2 ? 6 : 5};
        Landmark high{Landmark::Kind::high_ground, larger(top_radius, 2),
                      (first_shape_ + start + round / 2) % Landmark::shapes};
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
    bool move_beside(const Landmark& site, Landmark& high) {
        Landmark moved = high;
        const std::int32_t first = random_.below(16);
        for (std::int32_t bearing = first; bearing < first + 16; bearing += 2) {
            moved.bearing = bearing + (first % 4 < 2 ? 4 : 12);
            std::int32_t distance = site.radius() + high.radius() + Landmark::terrace_width;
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

    [[nodiscard]] static bool keeps_clear(const Landmark& site, const Landmark& high) {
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
    const char* const half = order == 8 ? "4 or " : "2 or ";
    return Error{ErrorCode::impossible, "players is ",    players, ", and must be ",
                 halves ? half : "",    "a multiple of ", order}
        .within("symmetry ", name_of(options.symmetry));
}

/// Fills an empty layout with starts, and with as many rounds of expansions as there is room for. The first round and
/// every other one after it bring high ground.
inline Status place_landmarks(Layout& layout, const GenerateOptions& options) {
    constexpr std::uint64_t stream = 0x7369746573; // "sites"
    constexpr std::int32_t tiles_per_expansion = 2700;
    constexpr std::int32_t least_room_for_high_ground = 30;
    ELEVATION_TRY(
        layout.landmarks.reserve(static_cast<std::size_t>(layout.start_orbits() * (1 + 2 * options.expansions))));
    const std::int32_t gain = layout.has_starts_on_mirror() ? 2 : 1; // Expansions for each player, from each round.
    const std::int32_t rounds =
        smaller(options.expansions / gain, larger(layout.tiles_each() / tiles_per_expansion / gain, 1));
    Random random{options.seed, stream};
    ExpansionPlacer expansions{layout, random};

    // On a crowded map, other starts may leave room for the high ground that these did not.
    std::int32_t round = 0;
    for (std::int32_t tries = 0; tries < 12 && round == 0; ++tries) {
        if (!StartPlacer{layout, random}.place(options.ramp_share)) {
            return Error{ErrorCode::impossible, "a map of ", layout.size, " has no room for the hills of ",
                         layout.players,        " players"}
                .within("symmetry ", name_of(layout.symmetry));
        }
        if (rounds == 0 || layout.room() < least_room_for_high_ground) {
            break;
        }
        round += expansions.place_round_with_high_ground(round) ? 1 : 0;
    }
    for (; round < rounds; ++round) {
        const bool has_high_ground = round > 0 && round % 2 == 0 && expansions.place_round_with_high_ground(round);
        if (!has_high_ground && !expansions.place_round(round, 0)) {
            break;
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::mapgen
