#pragma once

// Levels come from two symmetric fields of noise. The broad one gives the lie of the land, and is pressed flat around
// each feature. The fine one is under half a level tall, so it bends every cliff but cannot spoil flat ground.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/mapgen/noise.hpp>
#include <elevation/detail/mapgen/site_ground.hpp>
#include <elevation/detail/ramps/images_job.hpp>
#include <elevation/generate/terraces.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/ramps/images_kernel.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA::map_plan {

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
    for (std::int32_t y = 0; y < field.height(); ++y) {
        for (std::int16_t& value : std::span{field.row(y), static_cast<std::size_t>(field.width())}) {
            const auto wide = static_cast<std::int16_t>((clamped(value, low, high) - mean) * widen);
            value = static_cast<std::int16_t>(middle + ((wide * gain) >> 16));
        }
    }
}

/// Writes levels below `levels`, which still need eroding, and the base of each feature.
inline Status shape_relief(Layout& layout, std::uint64_t seed, std::int32_t levels, Grid<std::uint8_t> level,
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
    ELEVATION_TRY(round_terraces(level, Rounding::hollows_and_spurs, workspace));
    return raise_hills(level, fine, layout, levels, workspace);
}

} // namespace elevation::detail::inline ELEVATION_ISA::map_plan
