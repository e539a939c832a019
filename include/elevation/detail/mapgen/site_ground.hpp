#pragma once

// The ground at each feature of a layout: a base level, land pressed flat at that level, and a hill on top.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/mapgen/layout.hpp>
#include <elevation/generate/terraces.hpp>

namespace elevation::detail::inline ELEVATION_ISA::map_plan {

/// Heights, with `level_unit` to a level.
using Field = Grid<std::int16_t>;

inline constexpr std::int32_t level_unit = 256;
inline constexpr std::int32_t fine_bound = 120;

/// A disc of level ground under a lobe, with an apron that keeps the lobe's cliffs apart from all others.
struct Flat {
    Tile centre;
    std::int32_t radius;
    std::int32_t first_terrace; ///< The least width of the first terrace around it. Those beyond may be narrower.

    /// How far the land may rise or fall at this distance along one axis, but for a constant.
    [[nodiscard]] std::int32_t leeway(std::int32_t distance) const {
        return distance * distance * (level_unit * 64 / (2 * first_terrace * larger(radius, 10))) / 64;
    }
};

template <class Visit>
void for_each_flat(const Feature& feature, Visit visit) {
    constexpr std::int32_t apron = 3;
    const std::int32_t first_terrace =
        feature.kind() == Feature::Kind::start_hill ? clamped(feature.radius() - 2, 4, 9) : 5;
    for (const Lobe& lobe : feature.lobes()) {
        if (lobe.storey < 2) {
            visit(Flat{feature.centre_of(lobe), larger(lobe.radius + feature.wobble() + apron, 6), first_terrace});
        }
    }
}

/// The most levels by which a feature may stand above another, and leave room for the terraces between.
[[nodiscard]] inline std::int32_t most_rise(const Feature& upper, const Feature& lower, const Layout& layout) {
    constexpr std::int32_t any = 255;
    std::int32_t rise = any;
    for (const Motion motion : motions_of(layout.symmetry)) {
        if (distance_squared(upper.centre, motion(lower.centre, layout.size)) >
            squared(upper.reach() + lower.reach() + 64)) {
            continue;
        }
        for_each_flat(upper, [&](Flat top) {
            for_each_flat(lower, [&](Flat bottom) {
                const std::int32_t apart = whole_root(distance_squared(top.centre, motion(bottom.centre, layout.size)));
                const std::int32_t to_rim = larger(apart - top.radius, bottom.radius);
                rise = smaller(rise, (bottom.leeway(to_rim) - bottom.leeway(bottom.radius)) / level_unit);
            });
        });
    }
    return rise;
}

/// Stands each feature at the height of the land around it, low enough for its hill. The starts share one height,
/// unless the land is so tall that this would sink them in pits.
/// Neighbours that are too far apart first meet halfway, and then the upper ones give way until all fit.
inline void choose_bases(Layout& layout, Field broad, std::int32_t levels) {
    const auto is_tied = [levels](const Feature& feature) {
        return feature.kind() == Feature::Kind::start_hill && levels <= 8;
    };
    const auto highest = [levels](const Feature& feature) {
        return larger(levels - (feature.kind() == Feature::Kind::high_ground ? 3 : 2), 0);
    };
    std::int32_t starts = 0;
    std::int32_t start_heights = 0;
    for (Feature& feature : layout.features) {
        starts += is_tied(feature) ? 1 : 0;
        start_heights += is_tied(feature) ? broad[feature.centre] : 0;
    }
    for (Feature& feature : layout.features) {
        const std::int32_t height = is_tied(feature) ? start_heights / starts : broad[feature.centre];
        feature.base = smaller(height / level_unit, highest(feature));
    }
    bool settled = false;
    for (bool first = true; !std::exchange(settled, true); first = false) {
        for (Feature& upper : layout.features) {
            for (Feature& lower : layout.features) {
                if (upper.base <= lower.base) {
                    continue;
                }
                const std::int32_t rise = is_tied(upper) && is_tied(lower) ? 0 : most_rise(upper, lower, layout);
                if (const std::int32_t excess = upper.base - lower.base - rise; excess > 0) {
                    const std::int32_t lift = first ? smaller((excess + 1) / 2, highest(lower) - lower.base) : 0;
                    lower.base += lift;
                    upper.base -= excess - lift;
                    settled = false;
                }
            }
        }
    }
}

/// Holds the land above a dome (`sign` −1) or below a bowl (`sign` 1) whose middle is flat at the level `base`.
template <std::int32_t sign>
void press(Field broad, Flat flat, std::int32_t base) {
    const std::int32_t skirt = 10 + 2 * flat.first_terrace;
    constexpr std::int32_t most_reach = 48;
    const Rect area =
        Rect::at(flat.centre).grown(smaller(flat.radius + skirt, most_reach)).clipped(Rect::of(broad.size()));
    std::int16_t columns[2 * most_reach + 1];
    for (std::int32_t x = area.x0; x < area.x1; ++x) {
        columns[x - area.x0] = static_cast<std::int16_t>(flat.leeway(x - flat.centre.x));
    }
    const auto middle = static_cast<std::int16_t>(base * level_unit + level_unit / 2);
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        const std::int32_t of_row = flat.leeway(y - flat.centre.y) - flat.leeway(flat.radius);
        std::int16_t* const row = broad.row(y) + area.x0;
        for (std::int32_t i = 0; i < area.x1 - area.x0; ++i) {
            const std::int16_t room = larger(static_cast<std::int16_t>(columns[i] + of_row), std::int16_t{0});
            const auto bound = static_cast<std::int16_t>(middle + sign * room);
            row[i] = sign < 0 ? larger(row[i], bound) : smaller(row[i], bound);
        }
    }
}

template <std::int32_t sign>
void press_all(Field broad, const Layout& layout) {
    for (const Feature& feature : layout.features) {
        for_each_flat(feature, [&](Flat flat) {
            for (const Tile centre : orbit_of(flat.centre, layout.symmetry, layout.size)) {
                press<sign>(broad, {centre, flat.radius, flat.first_terrace}, feature.base);
            }
        });
    }
}

/// Draws a lobe's storey on a patch whose first tile is `origin`. The fine field moves its rim by up to the wobble.
inline void draw_lobe(Grid<std::uint8_t> patch, Tile origin, Field fine, const Feature& feature, const Lobe& lobe) {
    const Tile centre = feature.centre_of(lobe);
    const std::int32_t middle = (lobe.radius * (lobe.radius + 1) + feature.wobble() * feature.wobble()) * fine_bound;
    const std::int32_t sway = 2 * lobe.radius * feature.wobble();
    const auto storey = static_cast<std::uint8_t>(lobe.storey);
    const Rect area = Rect::at(centre).grown(lobe.radius + feature.wobble());
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        const std::int32_t room = middle - (y - centre.y) * (y - centre.y) * fine_bound;
        const std::int16_t* const noise = fine.row(y);
        std::uint8_t* const row = patch.row(y - origin.y);
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            const bool inside = (x - centre.x) * (x - centre.x) * fine_bound <= room + sway * noise[x];
            row[x - origin.x] = larger(row[x - origin.x], inside ? storey : std::uint8_t{0});
        }
    }
}

/// Each hill is drawn by itself, so that filling the creases between its lobes cannot join it to other ground.
inline Status raise_hills(Grid<std::uint8_t> level, Field fine, const Layout& layout, std::int32_t levels,
                          Workspace& workspace) {
    constexpr std::int32_t patch_side = 64; // The largest hill is 41 tiles across.
    const std::span<const Motion> motions = motions_of(layout.symmetry);
    Scratch scratch{workspace};
    const Grid<std::uint8_t> patch = scratch.take_grid<std::uint8_t>({patch_side, patch_side});
    ELEVATION_TRY(scratch.status());
    for (const Feature& feature : layout.features) {
        if (feature.kind() == Feature::Kind::expansion) {
            continue;
        }
        const Tile origin{feature.centre.x - patch_side / 2, feature.centre.y - patch_side / 2};
        patch.fill(0);
        for (const Lobe& lobe : feature.lobes()) {
            draw_lobe(patch, origin, fine, feature, lobe);
        }
        ELEVATION_TRY(round_terraces(patch, Rounding::hollows, workspace));
        const Rect area = Rect::at(feature.centre).grown(feature.reach());
        for (std::int32_t y = area.y0; y < area.y1; ++y) {
            for (std::int32_t x = area.x0; x < area.x1; ++x) {
                const std::int32_t storey = patch[{x - origin.x, y - origin.y}];
                const auto top = static_cast<std::uint8_t>(smaller(feature.base + storey, levels - 1));
                for (std::size_t i = 0; storey > 0 && i < motions.size(); ++i) {
                    std::uint8_t& ground = level[motions[i]({x, y}, layout.size)];
                    ground = larger(ground, top);
                }
            }
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::map_plan
