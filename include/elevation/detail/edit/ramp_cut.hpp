#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// What carving a ramp would make of each tile, worked out from the map as it stands, so that a cut which leads nowhere
/// is refused before it is made.
class RampCut {
public:
    RampCut(const Tiers& tiers, Rect area) : tiers_(tiers), area_(area.clipped(Rect::of(tiers.size))) {}

    /// Whether ramps would join a tile to an edge neighbour within the area, where nothing else would.
    [[nodiscard]] bool climbs(Tile tile) const {
        return std::any_of(sides.begin(), sides.end(), [&](Direction side) { return climbs(tile, side); });
    }

    /// The face of an imported cliff is often thicker than the two tiles that become a ramp. It stays only beside a
    /// cliff that lies in the area too, and is too tall for any ramp.
    [[nodiscard]] std::uint8_t reasons_after(Tile tile) const {
        const std::uint8_t reasons = tiers_.blocked.value_or(tile, 0);
        if ((reasons & blocked_by::cliff_face) == 0 || !area_.contains(tile)) {
            return reasons;
        }
        const bool keeps_face = !climbs(tile) && any_neighbour(tile, [&](Tile other) {
            return area_.contains(other) && !crossable(tiers_.level_at(tile), tiers_.level_at(other), true, true);
        });
        return keeps_face ? reasons : static_cast<std::uint8_t>(reasons & ~blocked_by::cliff_face);
    }

    struct Survey {
        bool has_step = false;
        bool has_route = false;
        Tile dead_end{}; ///< Of the first step, if there is no route: its tile on a side that reaches no ground.
    };

    [[nodiscard]] Survey survey() const {
        Survey found;
        for (std::int32_t y = area_.y0; y < area_.y1; ++y) {
            for (std::int32_t x = area_.x0; x < area_.x1; ++x) {
                for (const Direction up : sides) {
                    const Tile low{x, y};
                    const Tile high = neighbour(low, up);
                    if (!climbs(low, up) || tiers_.level_at(high) < tiers_.level_at(low)) {
                        continue;
                    }
                    const bool has_top = reaches_ground(high, up, 1);
                    if (has_top && reaches_ground(low, opposite(up), -1)) {
                        return {true, true};
                    }
                    found = found.has_step ? found : Survey{true, false, has_top ? low : high};
                }
            }
        }
        return found;
    }

private:
    static constexpr std::array<Direction, 4> sides{Direction::east, Direction::north, Direction::west,
                                                    Direction::south};

    template <class Test>
    [[nodiscard]] bool any_neighbour(Tile tile, Test test) const {
        return std::any_of(std::begin(all_directions), std::end(all_directions), [&](Direction direction) {
            return tiers_.size.contains(neighbour(tile, direction)) && test(neighbour(tile, direction));
        });
    }

    [[nodiscard]] bool climbs(Tile tile, Direction side) const {
        const Tile other = neighbour(tile, side);
        return area_.contains(tile) && area_.contains(other) && tiers_.level_at(tile) != tiers_.level_at(other) &&
               crossable(tiers_.level_at(tile), tiers_.level_at(other), true, true);
    }

    [[nodiscard]] bool is_open_after(Tile tile) const {
        return tiers_.size.contains(tile) && (reasons_after(tile) & tiers_.stops) == 0;
    }

    [[nodiscard]] bool can_step_after(Tile from, Tile to) const {
        return is_open_after(to) && crossable(tiers_.level_at(from), tiers_.level_at(to),
                                              tiers_.is_ramp(from) || climbs(from), tiers_.is_ramp(to) || climbs(to));
    }

    /// Whether a tile and all around it are on one level, with nothing but a face to block them.
    [[nodiscard]] bool is_clear(Tile tile) const {
        return area_.contains(tile) && !any_neighbour(tile, [&](Tile other) {
                   return tiers_.level_at(other) != tiers_.level_at(tile) ||
                          (tiers_.blocked.value_or(other, 0) & tiers_.stops & ~blocked_by::cliff_face) != 0;
               });
    }

    /// Somewhere to go: a tile that is open already, or a terrace that the cut lays bare above the step.
    /// Faces lie at the feet of their cliffs, so what they cover below it is only a gully.
    [[nodiscard]] bool is_ground(Tile tile, Direction ahead, std::int32_t rise) const {
        return tiers_.is_open(tile) || (rise > 0 && is_clear(tile) && is_clear(neighbour(tile, ahead)));
    }

    /// Searches from one end of a step, which faces `ahead` and is the top if `rise` is 1. The search leaves the area
    /// only at its far end, and never turns back down to the step's other side.
    [[nodiscard]] bool reaches_ground(Tile start, Direction ahead, std::int32_t rise) const {
        if (!is_open_after(start)) {
            return false;
        }
        std::array<Tile, 256> seen; // A floor of more tiles than this is ground in itself.
        seen[0] = start;
        std::size_t count = 1;
        for (std::size_t next = 0; next < count; ++next) {
            const Tile tile = seen[next];
            if (is_ground(tile, ahead, rise)) {
                return true;
            }
            for (const Direction side : sides) {
                const Tile other = neighbour(tile, side);
                const bool turns_back = side != ahead && (tiers_.level_at(other) - tiers_.level_at(tile)) * rise < 0;
                const bool leaves_early = !area_.contains(other) && area_.contains(neighbour(tile, ahead));
                if (turns_back || leaves_early || !can_step_after(tile, other) ||
                    std::count(seen.data(), seen.data() + count, other) != 0) {
                    continue;
                }
                if (count == seen.size()) {
                    return true;
                }
                seen[count++] = other;
            }
        }
        return false;
    }

    Tiers tiers_;
    Rect area_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
