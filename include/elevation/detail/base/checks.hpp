#pragma once

// The checks of arguments that several features share.

#include <elevation/core/validate.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The addresses of a grid's rows, from the lowest, whichever way up it is stored.
struct RowBytes {
    std::uintptr_t first;
    std::uintptr_t length; ///< Of one row.
    std::uintptr_t stride; ///< At least `length`.
    std::uintptr_t rows;

    template <class T, class At>
    explicit RowBytes(Grid<T, At> grid)
        : first(reinterpret_cast<std::uintptr_t>(grid.row(grid.stride() < 0 ? grid.height() - 1 : 0))),
          length(static_cast<std::uintptr_t>(grid.width()) * sizeof(T)),
          stride(larger(static_cast<std::uintptr_t>(magnitude(grid.stride())) * sizeof(T), length)),
          rows(static_cast<std::uintptr_t>(grid.height())) {}

    [[nodiscard]] std::uintptr_t end() const { return first + (rows - 1) * stride + length; }

    /// Whether a byte of these rows is also in `later`, which starts no sooner.
    [[nodiscard]] bool meet(const RowBytes& later) const {
        // With equal strides every row of `later` falls as its first does.
        const std::uintptr_t last = later.stride == stride ? later.first : later.end() - later.length;
        for (std::uintptr_t start = later.first; start <= last && start < end(); start += later.stride) {
            const std::uintptr_t column = (start - first) % stride;
            if (column < length || column + later.length > stride) {
                return true;
            }
        }
        return false;
    }
};

/// Whether any byte lies in both grids. Padding is not part of a grid, so windows side by side share nothing.
template <class A, class AtA, class B, class AtB>
[[nodiscard]] bool share_memory(Grid<A, AtA> a, Grid<B, AtB> b) {
    if (a.empty() || b.empty()) {
        return false;
    }
    const RowBytes rows_a{a};
    const RowBytes rows_b{b};
    return rows_a.first <= rows_b.first ? rows_a.meet(rows_b) : rows_b.meet(rows_a);
}

/// An output that is also an input would be read half-written, and differently on each back end.
template <class Out, class AtOut, class In, class AtIn>
[[nodiscard]] Status require_own_grid(const char* name, Grid<Out, AtOut> out, const char* in_name, Grid<In, AtIn> in) {
    if (share_memory(out, in)) {
        return Error{ErrorCode::invalid_argument, name, " is the same memory as ", in_name,
                     ", wholly or in part, and must be a grid of its own"};
    }
    return {};
}

/// For a call that reads each cell of `in` only to write that same cell of `out`, and so can work in place.
template <class Out, class AtOut, class In, class AtIn>
[[nodiscard]] Status require_own_or_same_grid(const char* name, Grid<Out, AtOut> out, const char* in_name,
                                              Grid<In, AtIn> in) {
    const bool is_same = sizeof(Out) == sizeof(In) && !in.empty() && out.size() == in.size() &&
                         static_cast<const void*>(out.row(0)) == static_cast<const void*>(in.row(0)) &&
                         (out.stride() == in.stride() || in.height() == 1);
    return is_same ? Status{} : require_own_grid(name, out, in_name, in);
}

/// `out` is none of the map's grids.
template <class Out, class At>
[[nodiscard]] Status require_apart_from(const char* name, Grid<Out, At> out, const Tiers& tiers) {
    ELEVATION_TRY(require_own_grid(name, out, "level", tiers.level));
    ELEVATION_TRY(require_own_grid(name, out, "ramp", tiers.ramp));
    return require_own_grid(name, out, "blocked", tiers.blocked);
}

/// `out` has the map's size, and is none of its grids.
[[nodiscard]] inline Status require_tier_output(const char* name, Grid<const std::uint8_t> out, const Tiers& tiers) {
    ELEVATION_TRY(require_grid(name, out, tiers.size));
    return require_apart_from(name, out, tiers);
}

/// Where a distance is measured from.
[[nodiscard]] inline Status require_sources(std::span<const Tile> sources, Size size) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (!size.contains(sources[i])) {
            return Error{ErrorCode::invalid_argument, "source ", i, " is at ", sources[i], ", off the map of ", size};
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA
