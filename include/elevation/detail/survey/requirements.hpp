#pragma once

// The checks that the calls of a survey share.

#include <elevation/core/missing.hpp>
#include <elevation/core/samples.hpp>
#include <elevation/detail/base/checks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// No height, length or price is larger, so squares and sums of them stay finite.
inline constexpr double largest_measure = 1e9;

/// The grid that sets the size of a call.
template <class T>
[[nodiscard]] Status require_samples(const char* name, Samples<T> samples) {
    if (samples.empty()) {
        return Error{ErrorCode::size_mismatch, name, " is absent"};
    }
    if (samples.size().width > max_side + 1 || samples.size().height > max_side + 1) {
        return Error{ErrorCode::too_large, name, " is ", samples.size(), ", over ", max_side, " tiles a side"};
    }
    return require_grid(name, samples.cells(), samples.size());
}

[[nodiscard]] inline Status require_cell_size(double cell_size) {
    return require_between("cell_size", cell_size, 1e-6, 1e6);
}

[[nodiscard]] inline Status require_ground(Samples<const float> heights, double cell_size) {
    ELEVATION_TRY(require_samples("heights", heights));
    return require_cell_size(cell_size);
}

[[nodiscard]] inline Status require_height(const char* name, double height) {
    return require_between(name, height, -largest_measure, largest_measure);
}

[[nodiscard]] inline Status allow_height(const char* name, std::optional<double> height) {
    return height ? require_height(name, *height) : Status{};
}

[[nodiscard]] inline Status require_finite_point(const char* name, Point2 point) {
    if (!all_finite(point.x, point.y) || larger(magnitude(point.x), magnitude(point.y)) > largest_measure) {
        return Error{ErrorCode::invalid_argument, name, " is (", point.x, ", ", point.y, "), which is not a position"};
    }
    return {};
}

/// A length, a price or the like, which may be zero.
[[nodiscard]] inline Status require_amount(const char* name, double amount) {
    return require_between(name, amount, 0, largest_measure);
}

/// An output of the size of `input`, which is still read while the output is written.
template <class T, class Input>
[[nodiscard]] Status require_separate_output(Samples<T> out, Samples<Input> input) {
    ELEVATION_TRY(require_grid("out", out.cells(), input.size()));
    if (share_memory(out.cells(), input.cells())) {
        return Error{ErrorCode::invalid_argument, "out is also an input, and must be a grid of its own"};
    }
    return {};
}

/// An output that may be one of its inputs, since each sample is read only to write that same one, but no part of one.
template <class T, class... Inputs>
[[nodiscard]] Status require_aligned_output(Samples<T> out, Samples<Inputs>... inputs) {
    for (const Status& status : {require_own_or_same_grid("out", out.cells(), "an input", inputs.cells())...}) {
        ELEVATION_TRY(status);
    }
    return {};
}

/// The columns and rows that belong to the tiles of `area`. Each corner belongs to one tile, so that areas which share
/// no tile can be written side by side: the tile to its north-east, or on the far edges the last.
template <class T>
[[nodiscard]] Rect samples_owned_by(Rect area, Samples<T> samples) {
    const Size tiles{larger(samples.tiles().width, 1), larger(samples.tiles().height, 1)};
    const Rect part = area.clipped(Rect::of(tiles));
    return {part.x0, part.y0, part.x1 == tiles.width ? samples.size().width : part.x1,
            part.y1 == tiles.height ? samples.size().height : part.y1};
}

} // namespace elevation::detail::inline ELEVATION_ISA::survey
