#pragma once

#include <elevation/detail/base/random.hpp>
#include <elevation/detail/mapgen/layout.hpp>

namespace elevation::detail::inline ELEVATION_ISA::map_plan {

/// From this share of ramps up, the starts' hills have their full size and are open all round.
inline constexpr std::int32_t full_hill_share = 36;

/// Places starts at even steps along a ring inside the map's edge.
class StartRing {
public:
    StartRing(Layout& layout, Random& random) : layout_(layout), random_(random) {}

    /// Replaces all the features with starts, on the largest hills that fit. False if none do.
    bool place(std::int32_t ramp_share) {
        // An open hill is all ramp, so a small share of ramps makes it small.
        const std::int32_t full = clamped(layout_.room() / 9 + 1, 2, 13);
        const std::int32_t least = smaller(full, 6);
        const std::int32_t wanted = least + (full - least) * smaller(ramp_share, full_hill_share) / full_hill_share;
        for (std::int32_t radius = wanted; radius >= 2; --radius) {
            if (place_best({Feature::Kind::start_hill, radius})) {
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
    std::int64_t try_starts(Rect ring, std::int32_t first, Feature hill) {
        const std::int32_t length = 2 * (ring.size().width + ring.size().height - 2);
        std::int64_t nearest = INT32_MAX;
        layout_.features.clear();
        for (hill.start = 0; hill.start < layout_.start_orbits(); ++hill.start) {
            hill.centre = on_ring(ring, first + length * hill.start / layout_.players);
            hill.bearing = random_.below(16);
            if (!layout_.has_room(hill)) {
                return 0;
            }
            nearest = smaller(nearest, layout_.to_own_images(hill));
            for (const Feature& other : layout_.features) {
                nearest = smaller(nearest, layout_.to_nearest(hill.centre, other.centre, layout_.motions()));
            }
            layout_.add(hill);
        }
        return nearest;
    }

    /// Of a few tries, keeps the one whose starts are farthest apart.
    bool place_best(const Feature& hill) {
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

} // namespace elevation::detail::inline ELEVATION_ISA::map_plan
