#pragma once

// A strip of columns at a time. The terms of the two lattice rows around a sample row are kept for the whole strip,
// which leaves four 16-bit multiplications for each vector of samples.

#include <elevation/detail/mapgen/noise_job.hpp>
#include <elevation/detail/simd/products.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace perlin {

inline constexpr std::int32_t strip_width = 512;

struct Strip {
    Place columns[strip_width];
    std::int32_t first;
    std::int32_t width;
};

struct StripTerms {
    std::int16_t height[strip_width];
    std::int16_t slope[strip_width];
};

inline void find_terms(std::uint64_t seed, const Strip& strip, std::uint32_t row, StripTerms& terms) {
    std::uint32_t cell = strip.columns[0].cell;
    Gradient west = gradient_at(seed, cell, row);
    Gradient east = gradient_at(seed, cell + 1, row);
    for (std::int32_t x = 0; x < round_up(strip.width, lanes<std::int16_t>); ++x) {
        const Place column = strip.columns[x];
        if (column.cell != cell) {
            west = column.cell == cell + 1 ? east : gradient_at(seed, column.cell, row);
            cell = column.cell;
            east = gradient_at(seed, cell + 1, row);
        }
        const Terms here = terms_between(west, east, column);
        terms.height[x] = static_cast<std::int16_t>(here.height);
        terms.slope[x] = static_cast<std::int16_t>(here.slope);
    }
}

inline void blend_row(const StripTerms& south, const StripTerms& north, Weights weights, bool adds, std::int16_t* out,
                      std::int32_t width) {
    for (std::int32_t x = 0; x < width; x += lanes<std::int16_t>) {
        Batch<std::int16_t> samples = high_products(load(south.height + x), weights.south.height) +
                                      high_products(load(south.slope + x), weights.south.slope) +
                                      high_products(load(north.height + x), weights.north.height) +
                                      high_products(load(north.slope + x), weights.north.slope) +
                                      std::int16_t{rounding};
        if (adds) {
            samples += load_first(out + x, width - x);
        }
        store_first(out + x, samples, width - x);
    }
}

inline void fill_strip(const NoiseJob& job, const Strip& strip) {
    StripTerms terms[2]; // Of the even and the odd lattice row.
    std::uint32_t cell = 0;
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        const Place row = row_at(job, y);
        if (y == 0 || row.cell != cell) {
            if (y == 0 || row.cell != cell + 1) {
                find_terms(job.noise.seed, strip, row.cell, terms[row.cell % 2]);
            }
            cell = row.cell;
            find_terms(job.noise.seed, strip, cell + 1, terms[(cell + 1) % 2]);
        }
        blend_row(terms[cell % 2], terms[(cell + 1) % 2], weights_at(row, job.noise.amplitude), job.adds,
                  job.out.row(y) + strip.first, strip.width);
    }
}

} // namespace perlin

inline void run_vector(const NoiseJob& job) {
    perlin::Strip strip;
    for (strip.first = 0; strip.first < job.out.width(); strip.first += perlin::strip_width) {
        strip.width = smaller(perlin::strip_width, job.out.width() - strip.first);
        for (std::int32_t x = 0; x < round_up(strip.width, lanes<std::int16_t>); ++x) {
            strip.columns[x] = perlin::column_at(job, strip.first + x);
        }
        perlin::fill_strip(job, strip);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(NoiseJob);
