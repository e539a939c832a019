#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/edit/sheet.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

template <std::size_t Bytes>
void copy_columns(ConstSheet from, Sheet to) {
    for (std::int32_t y = 0, rows = to.cells.size().height; y < rows; ++y) {
        std::memcpy(to.first + y * to.stride, from.first + y * from.stride, Bytes);
    }
}

/// Copies the cells that two sheets of one kind both cover.
inline void copy_overlap(const ConstSheet& source, const Sheet& target) {
    const ConstSheet from = source.within(target.cells);
    const Sheet to = target.within(from.cells);
    const std::size_t bytes = static_cast<std::size_t>(to.cells.size().width) * cell_bytes(to.kind);
    // The columns of a page's border are so narrow that a call for each row would cost more than the copy.
    switch (bytes) {
    case 2: return copy_columns<2>(from, to);
    case 8: return copy_columns<8>(from, to);
    case 12: return copy_columns<12>(from, to);
    default:
        for (std::int32_t y = 0; y < to.cells.size().height; ++y) {
            std::memcpy(to.first + y * to.stride, from.first + y * from.stride, bytes);
        }
    }
}

inline void copy_overlap(const Sheets& from, const Sheets& to, std::uint32_t kinds) {
    for (std::size_t i = 0; i < sheet_kinds; ++i) {
        if ((kinds & bit_of(from[i].kind)) != 0) {
            copy_overlap(from[i], to[i]);
        }
    }
}

/// `T` is what the sheet's kind holds.
template <class T, class At = Tile>
[[nodiscard]] Grid<T, At> grid_of(const Sheet& sheet) {
    return {reinterpret_cast<T*>(sheet.first), sheet.cells.size(),
            sheet.stride / static_cast<std::ptrdiff_t>(sizeof(T))};
}

/// For a sheet of bytes.
inline void fill_sheet(Sheet sheet, std::uint8_t value) {
    const Size size = sheet.cells.size();
    if (size.width != 2) {
        return grid_of<std::uint8_t>(sheet).fill(value);
    }
    for (std::int32_t y = 0; y < size.height; ++y) {
        std::memset(sheet.first + y * sheet.stride, value, 2);
    }
}

/// The sheets with all but `kinds` absent.
[[nodiscard]] inline Sheets only(Sheets sheets, std::uint32_t kinds) {
    for (Sheet& sheet : sheets) {
        sheet = (kinds & bit_of(sheet.kind)) != 0 ? sheet : Sheet{sheet.kind};
    }
    return sheets;
}

} // namespace elevation::detail::inline ELEVATION_ISA
