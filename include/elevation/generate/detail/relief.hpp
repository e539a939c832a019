#pragma once

// Levels come from two symmetric fields of noise. The broad one gives the lie of the land, and is pressed flat around
// each feature. The fine one is under half a level tall, so it bends every cliff but cannot spoil flat ground.

#include <elevation/core/detail/scratch.hpp>
#include <elevation/generate/detail/images_job.hpp>
#include <elevation/generate/detail/layout.hpp>
#include <elevation/generate/detail/noise.hpp>
#include <elevation/generate/terraces.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/generate/kernels/images.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA::map_plan {

using Field = Grid<std::int16_t>;

inline constexpr std::int32_t level_unit = 256;
inline constexpr std::int32_t fine_bound = 120;

/// Octaves of noise, from features of `largest` tiles down to `smallest`, each under half as tall as the last.
inline void fill_octaves(Field field, std::int32_t largest, std::int32_t smallest, Random& random, Backend backend) {
    Noise noise{random.next(), noise_frequency_for(largest)};
    fill_noise(noise, field, backend);
    for (std::int32_t size = largest * 4 / 9; size >= smallest; size = size * 4 / 9) {
        noise = {random.next(), noise_frequency_for(size), noise.amplitude * 2 / 5};
        add_noise(noise, field, backend);
    }
}

/// Averages a field over its images. It and `spare` may change places.
inline void make_symmetric(Field& field, Field& spare, Symmetry symmetry, Backend backend) {
    const std::span<const Motion> motions = motions_of(symmetry);
    for (std::size_t i = 1; i < motions.size(); i *= 2) {
        dispatch(backend, FoldJob{field, motions[i], spare});
        std::swap(field, spare);
    }
}

/// Stretches a field over `middle` ± `bound`, so that no seed is flat or wild. About a twentieth is cut off.
inline void stretch_over(Field field, std::int32_t middle, std::int32_t bound) {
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
    for (std::int16_t& value : std::span{field.row(0), field.size().area()}) {
        const auto wide = static_cast<std::int16_t>((clamped(value, low, high) - mean) * widen);
        value = static_cast<std::int16_t>(middle + ((wide * gain) >> 16));
    }
}

[[nodiscard]] inline std::int32_t flat_radius(const Feature& feature) {
    return larger(feature.reach() + Feature::apron, 6);
}

/// How far the land may rise or fall from a feature's base at this distance along one axis, but for a constant.
[[nodiscard]] inline std::int32_t leeway(const Feature& feature, std::int32_t distance) {
    constexpr std::int32_t first_terrace_width = 8;
    return distance * distance * level_unit / (2 * first_terrace_width * larger(flat_radius(feature), 12));
}

/// Stands each feature at the height of the land around it, low enough for its hill and for its neighbours.
inline void choose_bases(Layout& layout, Field broad, std::int32_t levels) {
    for (Feature& feature : layout.features) {
        const std::int32_t storeys = feature.kind == Feature::Kind::high_ground ? 2 : 1;
        feature.base = clamped(broad[feature.centre] / level_unit, 0, larger(levels - 1 - storeys, 0));
    }
    for (bool settled = false; !std::exchange(settled, true);) {
        for (Feature& feature : layout.features) {
            for (const Feature& other : layout.features) {
                if (other.base >= feature.base) {
                    continue;
                }
                std::int64_t nearest = squared(512);
                for (const Motion motion : motions_of(layout.symmetry)) {
                    nearest = smaller(nearest, distance_squared(feature.centre, motion(other.centre, layout.size)));
                }
                const std::int32_t to_rim = larger(whole_root(nearest) - flat_radius(feature), flat_radius(other));
                const std::int32_t rise = (leeway(other, to_rim) - leeway(other, flat_radius(other))) / level_unit;
                if (feature.base > other.base + rise) {
                    feature.base = other.base + rise;
                    settled = false;
                }
            }
        }
    }
}

/// Holds the land above a dome (`sign` −1) or below a bowl (`sign` 1) whose flat middle is the feature's base.
template <std::int32_t sign>
void press(Field broad, const Feature& feature, Tile centre) {
    constexpr std::int32_t most_reach = 64;
    const std::int32_t radius = flat_radius(feature);
    const Rect area = Rect::at(centre).grown(smaller(2 * radius + 12, most_reach)).clipped(Rect::of(broad.size()));
    std::int16_t columns[2 * most_reach + 1];
    for (std::int32_t x = area.x0; x < area.x1; ++x) {
        columns[x - area.x0] = static_cast<std::int16_t>(leeway(feature, x - centre.x));
    }
    const auto base = static_cast<std::int16_t>(feature.base * level_unit + level_unit / 2);
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        const std::int32_t of_row = leeway(feature, y - centre.y) - leeway(feature, radius);
        std::int16_t* const row = broad.row(y) + area.x0;
        for (std::int32_t i = 0; i < area.x1 - area.x0; ++i) {
            const std::int16_t room = larger(static_cast<std::int16_t>(columns[i] + of_row), std::int16_t{0});
            const auto bound = static_cast<std::int16_t>(base + sign * room);
            row[i] = sign < 0 ? larger(row[i], bound) : smaller(row[i], bound);
        }
    }
}

template <std::int32_t sign>
void press_all(Field broad, const Layout& layout) {
    for (const Feature& feature : layout.features) {
        for (const Tile centre : orbit_of(feature.centre, layout.symmetry, layout.size)) {
            press<sign>(broad, feature, centre);
        }
    }
}

struct Mound {
    Tile centre;
    std::int32_t radius;
    std::int32_t wobble;
    std::int32_t level;
};

/// Raises a disc and its images. The fine field moves their rims by up to `wobble`.
inline void raise_mound(Grid<std::uint8_t> level, Field fine, Symmetry symmetry, const Mound& mound) {
    const std::int32_t middle = (mound.radius * (mound.radius + 1) + mound.wobble * mound.wobble) * fine_bound;
    const std::int32_t sway = 2 * mound.radius * mound.wobble;
    const auto top = static_cast<std::uint8_t>(mound.level);
    for (const Tile centre : orbit_of(mound.centre, symmetry, level.size())) {
        const Rect area = Rect::at(centre).grown(mound.radius + mound.wobble).clipped(Rect::of(level.size()));
        for (std::int32_t y = area.y0; y < area.y1; ++y) {
            const std::int32_t room = middle - (y - centre.y) * (y - centre.y) * fine_bound;
            const std::int16_t* const noise = fine.row(y);
            std::uint8_t* const row = level.row(y);
            for (std::int32_t x = area.x0; x < area.x1; ++x) {
                const bool inside = (x - centre.x) * (x - centre.x) * fine_bound <= room + sway * noise[x];
                row[x] = larger(row[x], inside ? top : std::uint8_t{0});
            }
        }
    }
}

inline void raise_hills(Grid<std::uint8_t> level, Field fine, const Layout& layout, std::int32_t levels) {
    for (const Feature& hill : layout.features) {
        if (hill.kind == Feature::Kind::expansion) {
            continue;
        }
        const auto raise = [&](Tile centre, std::int32_t radius, std::int32_t storey) {
            raise_mound(level, fine, layout.symmetry,
                        {centre, radius, hill.wobble(), smaller(hill.base + storey, levels - 1)});
        };
        raise(towards(hill.centre, hill.bearing, hill.shoulder_offset()), hill.shoulder_radius(), 1);
        if (hill.kind == Feature::Kind::high_ground) {
            raise(hill.centre, hill.radius + Feature::terrace_width, 1);
            raise(hill.centre, hill.radius, 2);
        } else {
            raise(hill.centre, hill.radius, 1);
        }
    }
}

/// Writes levels below `levels`, which still need eroding, and the base of each feature.
inline Status shape_relief(Layout& layout, std::uint64_t seed, std::int32_t levels, Grid<std::uint8_t> level,
                           Workspace& workspace) {
    Scratch scratch{workspace};
    Field broad = scratch.take_grid<std::int16_t>(layout.size);
    Field fine = scratch.take_grid<std::int16_t>(layout.size);
    Field spare = layout.symmetry == Symmetry::none ? Field{} : scratch.take_grid<std::int16_t>(layout.size);
    ELEVATION_TRY(scratch.status());

    constexpr std::uint64_t stream = 0x72656C696566; // "relief"
    Random random{seed, stream};
    // Taller land is broader too, so that terraces are about as wide on every map.
    const std::int32_t span = smaller(levels, 2 + whole_root(static_cast<std::int64_t>(layout.size.area())) / 42);
    fill_octaves(broad, 24 + 11 * larger(span, 3), 24, random, workspace.backend());
    make_symmetric(broad, spare, layout.symmetry, workspace.backend());
    stretch_over(broad, span * level_unit / 2, (span - 1) * level_unit / 2);
    fill_octaves(fine, 21, 9, random, workspace.backend());
    make_symmetric(fine, spare, layout.symmetry, workspace.backend());
    stretch_over(fine, 0, fine_bound);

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
    ELEVATION_TRY(round_terraces(level, workspace));
    raise_hills(level, fine, layout, levels);
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::map_plan
