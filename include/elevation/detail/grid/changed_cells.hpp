#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Gives `to`, whose rows have no gaps, the bytes at `from`. Calls `visit(cells)` for stretches of rows that cover all
/// that differed. A rollback finds most of a grid as it was, and then this only reads.
template <class T, class At, class Visit>
void copy_changed_cells(const std::byte* from, Grid<T, At> to, const Visit& visit) {
    constexpr std::size_t page = 4096;
    constexpr std::size_t line = 64;
    auto* const bytes = reinterpret_cast<std::byte*>(to.row(0));
    const std::size_t row_bytes = static_cast<std::size_t>(to.width()) * sizeof(T);
    const std::size_t total = to.size().area() * sizeof(T);
    for (std::size_t start = 0; start < total; start += page) {
        const std::size_t page_end = smaller(start + page, total);
        if (std::memcmp(bytes + start, from + start, page_end - start) == 0) {
            continue;
        }
        for (std::size_t first = start, end = 0; first < page_end; first = end) {
            const std::size_t row = first / row_bytes;
            end = smaller(smaller(first + line, page_end), (row + 1) * row_bytes);
            if (std::memcmp(bytes + first, from + first, end - first) == 0) {
                continue;
            }
            std::size_t last = end - 1;
            for (; bytes[first] == from[first]; ++first) {
            }
            for (; bytes[last] == from[last]; --last) {
            }
            std::memcpy(bytes + first, from + first, last + 1 - first);
            const auto column = [&](std::size_t at) { return static_cast<std::int32_t>(at % row_bytes / sizeof(T)); };
            const auto y = static_cast<std::int32_t>(row);
            visit(Rect{column(first), y, column(last) + 1, y + 1});
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA
