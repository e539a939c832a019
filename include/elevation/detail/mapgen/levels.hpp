#pragma once

// Levels come from two symmetric fields of noise. The broad one gives the lie of the land. The fine one is under half a
// level tall, so it bends every cliff but cannot spoil flat ground. Each landmark of the layout gets a base level, a
// pad of land pressed flat at that level, and a hill on top.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/mapgen/layout.hpp>
#include <elevation/detail/mapgen/noise.hpp>
#include <elevation/detail/ramps/symmetry_job.hpp>
#include <elevation/generate/terraces.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/ramps/ramps_kernel.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA::mapgen {

/// Heights, with `level_unit` to a level.
using Field = Grid<std::int16_t>;

inline constexpr std::int32_t level_unit = 256;
inline constexpr std::int32_t fine_bound = 120;

/// A disc of level ground under a lobe, with an apron that keeps the lobe's cliffs apart from all others.
struct Pad {
    Tile centre;
    std::int32_t radius;
    std::int32_t first_terrace; ///< The least width of the first terrace around it. Those beyond may be narrower.

    /// How far the land may rise or fall at this distance along one axis, but for a constant.
    [[nodiscard]] std::int32_t leeway(std::int32_t distance) const {
        return distance * distance * (level_unit * 64 / (2 * first_terrace * larger(radius, 10))) / 64;
    }
};

template <class Visit>
void for_each_pad(const Landmark& landmark, Visit visit) {
    constexpr std::int32_t apron = 3;
    const std::int32_t first_terrace =
        landmark.kind() == Landmark::Kind::start_hill ? clamped(landmark.radius() - 2, 4, 9) : 5;
    for (const Lobe& lobe : landmark.lobes()) {
        if (lobe.storey < 2) {
            visit(Pad{landmark.centre_of(lobe), larger(lobe.radius + landmark.wobble() + apron, 6), first_terrace});
        }
    }
}

/// The most levels by which a landmark may stand above another, and leave room for the terraces between.
[[nodiscard]] inline std::int32_t most_rise(const Landmark& upper, const Landmark& lower, const Layout& layout) {
    constexpr std::int32_t any = 255;
    std::int32_t rise = any;
    for (const Motion motion : layout.motions()) {
        if (distance_squared(upper.centre, motion(lower.centre, layout.size)) >
            squared(upper.reach() + lower.reach() + 64)) {
            continue;
        }
        for_each_pad(upper, [&](Pad top) {
            for_each_pad(lower, [&](Pad bottom) {
                const std::int32_t apart = whole_root(distance_squared(top.centre, motion(bottom.centre, layout.size)));
                const std::int32_t to_rim = larger(apart - top.radius, bottom.radius);
                rise = smaller(rise, (bottom.leeway(to_rim) - bottom.leeway(bottom.radius)) / level_unit);
            });
        });
    }
    return rise;
}

/// Stands each landmark at the height of the land around it, low enough for its hill. The starts share one height,
/// unless the land is so tall that this would sink them in pits.
/// Neighbours that are too far apart first meet halfway, and then the upper ones give way until all fit.
inline void choose_bases(Layout& layout, Field broad, std::int32_t levels) {
    const auto is_tied = [levels](const Landmark& landmark) {
        return landmark.kind() == Landmark::Kind::start_hill && levels <= 8;
    };
    const auto highest = [levels](const Landmark& landmark) {
        return larger(levels - (landmark.kind() == Landmark::Kind::high_ground ? 3 : 2), 0);
    };
    std::int32_t starts = 0;
    std::int32_t start_heights = 0;
    for (Landmark& landmark : layout.landmarks) {
        starts += is_tied(landmark) ? 1 : 0;
        start_heights += is_tied(landmark) ? broad[landmark.centre] : 0;
    }
    for (Landmark& landmark : layout.landmarks) {
        const std::int32_t height = is_tied(landmark) ? start_heights / starts : broad[landmark.centre];
        landmark.base = smaller(height / level_unit, highest(landmark));
    }
    bool settled = false;
    for (bool first = true; !std::exchange(settled, true); first = false) {
        for (Landmark& upper : layout.landmarks) {
            for (Landmark& lower : layout.landmarks) {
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
void press(Field broad, Pad pad, std::int32_t base) {
    const std::int32_t skirt = 10 + 2 * pad.first_terrace;
    constexpr std::int32_t most_reach = 48;
    const Rect area =
        Rect::at(pad.centre).grown(smaller(pad.radius + skirt, most_reach)).clipped(Rect::of(broad.size()));
    std::int16_t columns[2 * most_reach + 1];
    for (std::int32_t x = area.x0; x < area.x1; ++x) {
        columns[x - area.x0] = static_cast<std::int16_t>(pad.leeway(x - pad.centre.x));
    }
    const auto middle = static_cast<std::int16_t>(base * level_unit + level_unit / 2);
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        const std::int32_t of_row = pad.leeway(y - pad.centre.y) - pad.leeway(pad.radius);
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
    for (const Landmark& landmark : layout.landmarks) {
        for_each_pad(landmark, [&](Pad pad) {
            for (const Tile centre : orbit_of(pad.centre, layout.symmetry, layout.size)) {
                press<sign>(broad, {centre, pad.radius, pad.first_terrace}, landmark.base);
            }
        });
    }
}

/// Draws a lobe's storey on a patch whose first tile is `origin`. The fine field moves its rim by up to the wobble.
inline void draw_lobe(Grid<std::uint8_t> patch, Tile origin, Field fine, const Landmark& landmark, const Lobe& lobe) {
    const Tile centre = landmark.centre_of(lobe);
    const std::int32_t middle = (lobe.radius * (lobe.radius + 1) + landmark.wobble() * landmark.wobble()) * fine_bound;
    const std::int32_t sway = 2 * lobe.radius * landmark.wobble();
    const auto storey = static_cast<std::uint8_t>(lobe.storey);
    const Rect area = Rect::at(centre).grown(lobe.radius + landmark.wobble());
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
    const std::span<const Motion> motions = layout.motions();
    Scratch scratch{workspace};
    const Grid<std::uint8_t> patch = scratch.take_grid<std::uint8_t>({patch_side, patch_side});
    ELEVATION_TRY(scratch.status());
    for (const Landmark& landmark : layout.landmarks) {
        if (landmark.kind() == Landmark::Kind::expansion) {
            continue;
        }
        const Tile origin{landmark.centre.x - patch_side / 2, landmark.centre.y - patch_side / 2};
        patch.fill(0);
        for (const Lobe& lobe : landmark.lobes()) {
            draw_lobe(patch, origin, fine, landmark, lobe);
        }
        ELEVATION_TRY(round_terraces(patch, Rounding::hollows, workspace));
        const Rect area = Rect::at(landmark.centre).grown(landmark.reach());
        for (std::int32_t y = area.y0; y < area.y1; ++y) {
            for (std::int32_t x = area.x0; x < area.x1; ++x) {
                const std::int32_t storey = patch[{x - origin.x, y - origin.y}];
                const auto top = static_cast<std::uint8_t>(smaller(landmark.base + storey, levels - 1));
                for (std::size_t i = 0; storey > 0 && i < motions.size(); ++i) {
                    std::uint8_t& ground = level[motions[i]({x, y}, layout.size)];
                    ground = larger(ground, top);
                }
            }
        }
    }
    return {};
}

/// Long rows get a spare cache line, or those of a power of two in length would compete for the same few.
inline Field take_field(Scratch& scratch, Size size) {
    const std::int32_t spare = size.width >= 512 ? 32 : 0;
    return scratch.take_grid<std::int16_t>({size.width + spare, size.height}).window(Rect::of(size));
}

/// Octaves of noise, from features of `largest` tiles down to `smallest`, each under half as tall as the last.
inline void fill_octaves(Field field, std::int32_t largest, std::int32_t smallest, Random& random, Backend backend) {
    constexpr std::int32_t block = 512; // Takes every octave while it is in the cache.
    const std::uint64_t seed = random.next();
    for (std::int32_t y = 0; y < field.height(); y += block) {
        for (std::int32_t x = 0; x < field.width(); x += block) {
            const Field part = field.window(Rect::at({x, y}, {block, block}));
            Noise noise{seed, noise_frequency_for(largest)};
            fill_noise(noise, part, backend, {x, y});
            for (std::int32_t size = largest * 4 / 9; size >= smallest; size = size * 4 / 9) {
                noise = {mix(noise.seed + 1), noise_frequency_for(size), noise.amplitude * 2 / 5};
                add_noise(noise, part, backend, {x, y});
            }
        }
    }
}

/// Averages a field over its images. It and `spare` may change places.
inline void make_symmetric(Field& field, Field& spare, Symmetry symmetry, Backend backend) {
    const std::span<const Motion> motions = motions_of(symmetry);
    for (std::size_t i = 1; i < motions.size(); i *= 2) {
        dispatch(backend, SymmetriseJob{field, motions[i], spare});
        std::swap(field, spare);
    }
}

/// Scales a field to `middle` ± `bound`, so that no seed is flat or wild. About a twentieth is cut off.
inline void rescale(Field field, std::int32_t middle, std::int32_t bound) {
    constexpr std::int32_t probes = 16;
    const auto mean_of = [&](auto measure) {
        std::int32_t sum = 0;
        for (std::int32_t i = 0; i < probes * probes; ++i) {
            sum += measure(field[{(2 * (i % probes) + 1) * field.width() / (2 * probes),
                                  (2 * (i / probes) + 1) * field.height() / (2 * probes)}]);
        }
        return sum / (probes * probes);
    };
    const std::int32_t mean = mean_of([](std::int32_t value) { return value; });
    const std::int32_t deviation = mean_of([mean](std::int32_t value) { return magnitude(value - mean); });
    const std::int32_t range = clamped(deviation * 7 / 3, 1, 16383);

    // All in 16 bits, so that compilers vectorise it.
    const auto low = static_cast<std::int16_t>(mean - range);
    const auto high = static_cast<std::int16_t>(mean + range);
    const std::int32_t widen = INT16_MAX / range;
    const auto gain = static_cast<std::int16_t>(bound * 65536 / (range * widen));
    for (std::int32_t y = 0; y < field.height(); ++y) {
        for (std::int16_t& value : std::span{field.row(y), static_cast<std::size_t>(field.width())}) {
            const auto wide = static_cast<std::int16_t>((clamped(value, low, high) - mean) * widen);
            value = static_cast<std::int16_t>(middle + ((wide * gain) >> 16));
        }
    }
}

/// Writes levels below `levels`, which still need eroding, and the base of each landmark.
inline Status draw_levels(Layout& layout, std::uint64_t seed, std::int32_t levels, Grid<std::uint8_t> level,
                          Workspace& workspace) {
    Scratch scratch{workspace};
    Field broad = take_field(scratch, layout.size);
    Field fine = take_field(scratch, layout.size);
    Field spare = layout.symmetry == Symmetry::none ? Field{} : take_field(scratch, layout.size);
    ELEVATION_TRY(scratch.status());

    constexpr std::uint64_t stream = 0x72656C696566; // "relief"
    Random random{seed, stream};
    // Taller land is broader too, so that terraces are about as wide on every map.
    const std::int32_t side = whole_root(static_cast<std::int64_t>(layout.size.area()));
    const std::int32_t span = smaller(levels, 5 + side / 64);
    fill_octaves(broad, smaller(16 * larger(span, 5) - 24, 16 + side / 2), 18, random, workspace.backend());
    make_symmetric(broad, spare, layout.symmetry, workspace.backend());
    rescale(broad, span * level_unit / 2, (span - 1) * level_unit / 2);
    fill_octaves(fine, 21, 9, random, workspace.backend());
    make_symmetric(fine, spare, layout.symmetry, workspace.backend());
    rescale(fine, 0, fine_bound);

    choose_bases(layout, broad, levels);
    press_all<-1>(broad, layout);
    press_all<1>(broad, layout);
    for (std::int32_t y = 0; y < level.height(); ++y) {
        const std::int16_t* const land = broad.row(y);
        const std::int16_t* const detail = fine.row(y);
        std::uint8_t* const row = level.row(y);
        for (std::int32_t x = 0, width = level.width(); x < width; ++x) {
            row[x] = static_cast<std::uint8_t>(static_cast<std::uint16_t>(land[x] + detail[x]) / level_unit);
        }
    }
    ELEVATION_TRY(round_terraces(level, Rounding::hollows_and_spurs, workspace));
    return raise_hills(level, fine, layout, levels, workspace);
}

} // namespace elevation::detail::inline ELEVATION_ISA::mapgen
