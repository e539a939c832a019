#pragma once

// Jobs that set a grid beside its image under one motion. A motion that exchanges x and y goes by square blocks, each
// transposed in registers.

#include <elevation/core/grid.hpp>
#include <elevation/detail/simd/lanes.hpp>
#include <elevation/generate/symmetry.hpp>

namespace elevation::detail {

/// Writes the mean of a field and its image, which has the motion as a symmetry and no seam. Values are within ±2¹⁴.
struct SymmetriseJob {
    Grid<const std::int16_t> field;
    Motion motion;
    Grid<std::int16_t> out;
};

/// Whether a grid equals its image, once each byte is cut down to `mask` and then to at most `ceiling`.
struct SymmetryCheckJob {
    Grid<const std::uint8_t> grid;
    Motion motion;
    std::uint8_t mask;
    std::uint8_t ceiling;
    bool* matches;
};

inline namespace ELEVATION_ISA {
namespace ramps {

/// Calls `visit(first, values)` for runs of lanes that cover the grid, with the values at their tiles' images.
template <class Lanes, class Visit>
ELEVATION_INLINE void for_each_run(Grid<const typename Lanes::Element> grid, Motion motion, Visit visit) {
    const Size size = grid.size();
    const auto read = [&](std::int32_t x, std::int32_t y) {
        const typename Lanes::Element* const row = grid.row(motion.flip_y ? size.height - 1 - y : y);
        return motion.flip_x ? Lanes::reversed(Lanes::load(row + size.width - Lanes::count - x)) : Lanes::load(row + x);
    };
    if (!motion.swap) {
        for (std::int32_t y = 0; y < size.height; ++y) {
            for (std::int32_t x = 0; x < size.width; x = next_run<Lanes>(x, size.width)) {
                visit(Tile{x, y}, read(x, y));
            }
        }
        return;
    }
    for (std::int32_t y = 0; y < size.height; y = next_run<Lanes>(y, size.height)) {
        for (std::int32_t x = 0; x < size.width; x = next_run<Lanes>(x, size.width)) {
            typename Lanes::Value block[static_cast<std::size_t>(Lanes::count)];
            for (std::int32_t i = 0; i < Lanes::count; ++i) {
                block[i] = read(y, x + i);
            }
            Lanes::transpose(block);
            for (std::int32_t i = 0; i < Lanes::count; ++i) {
                visit(Tile{x, y + i}, block[i]);
            }
        }
    }
}

template <class Lanes>
void symmetrise(const SymmetriseJob& job) {
    using Value = typename Lanes::Value;
    for_each_run<Lanes>(job.field, job.motion, [field = job.field, out = job.out](Tile first, Value image) {
        Lanes::store(&out[first], static_cast<Value>((Lanes::load(&field[first]) + image) >> 1));
    });
}

template <class Lanes>
void check_symmetry(const SymmetryCheckJob& job) {
    using Value = typename Lanes::Value;
    const auto cut = [mask = Lanes::all(job.mask), ceiling = Lanes::all(job.ceiling)](Value bytes) {
        return Lanes::lower(static_cast<Value>(bytes & mask), ceiling);
    };
    Value differences = Lanes::all(0);
    for_each_run<Lanes>(job.grid, job.motion, [&](Tile first, Value image) {
        differences = static_cast<Value>(differences | (cut(Lanes::load(&job.grid[first])) ^ cut(image)));
    });
    *job.matches = Lanes::bits(differences != Lanes::all(0)) == 0;
}

} // namespace ramps

inline void run_scalar(const SymmetriseJob& job) { ramps::symmetrise<OneLane<std::int16_t>>(job); }
inline void run_scalar(const SymmetryCheckJob& job) { ramps::check_symmetry<OneLane<std::uint8_t>>(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
