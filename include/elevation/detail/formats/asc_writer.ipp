#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/formats/asc.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace asc {

template <class T>
bool has_no_data(T value, const AscOptions& options) {
    if constexpr (std::is_floating_point_v<T>) {
        return is_missing(value);
    } else {
        return options.missing == std::int64_t{value};
    }
}

template <class T>
bool holds(Grid<const T> cells, double marker, const AscOptions& options) {
    for (std::int32_t y = 0; y < cells.height(); ++y) {
        for (std::int32_t x = 0; x < cells.width(); ++x) {
            // Readers compare as floats.
            if (const T value = cells[{x, y}];
                !has_no_data(value, options) && static_cast<float>(value) == static_cast<float>(marker)) {
                return true;
            }
        }
    }
    return false;
}

template <class T>
Result<double> unused_marker(Grid<const T> cells, const AscOptions& options) {
    for (const double marker : {-9999.0, -99999.0, -999999.0, -9999999.0, -1e12, -1e30}) {
        if (!holds(cells, marker, options)) {
            return marker;
        }
    }
    return Error{ErrorCode::impossible, "the grid holds every value that could serve as its NODATA_value"};
}

template <class T>
Result<Buffer<std::byte>> encode(Samples<const T> values, const AscOptions& options, Allocator allocator) {
    const Grid<const T> cells = values.cells();
    if (cells.empty()) {
        return Error{ErrorCode::invalid_argument, "values is absent, so there is no grid to write"};
    }
    ELEVATION_TRY(require_grid("values", cells, cells.size()));
    ELEVATION_TRY(require_positive("cell_size", options.cell_size));
    double marker = 0;
    ELEVATION_TRY(assign(marker, unused_marker(cells, options)));

    const double edge = values.placement() == Placement::corners ? -options.cell_size / 2 : 0;
    ByteWriter out{allocator};
    out.text("ncols ", cells.width(), "\nnrows ", cells.height(), "\nxllcorner ", edge, "\nyllcorner ", edge,
             "\ncellsize ", options.cell_size, "\nNODATA_value ", marker, "\n");
    for (std::int32_t y = cells.height() - 1; y >= 0; --y) {
        for (std::int32_t x = 0; x < cells.width(); ++x) {
            const std::string_view after = x + 1 < cells.width() ? " " : "\n";
            if (const T value = cells[{x, y}]; has_no_data(value, options)) {
                out.text(marker, after);
            } else {
                out.text(value, after);
            }
        }
    }
    return out.finish();
}

} // namespace asc
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Buffer<std::byte>> encode_asc(Samples<const float> values, const AscOptions& options,
                                                   Allocator allocator) {
    return detail::asc::encode(values, options, allocator);
}

ELEVATION_API Result<Buffer<std::byte>> encode_asc(Samples<const std::uint8_t> values, const AscOptions& options,
                                                   Allocator allocator) {
    return detail::asc::encode(values, options, allocator);
}

ELEVATION_API Result<Buffer<std::byte>> encode_asc(Samples<const std::uint16_t> values, const AscOptions& options,
                                                   Allocator allocator) {
    return detail::asc::encode(values, options, allocator);
}

ELEVATION_API Result<Buffer<std::byte>> encode_asc(Samples<const std::uint32_t> values, const AscOptions& options,
                                                   Allocator allocator) {
    return detail::asc::encode(values, options, allocator);
}

ELEVATION_API Result<Buffer<std::byte>> encode_asc(Samples<const std::int32_t> values, const AscOptions& options,
                                                   Allocator allocator) {
    return detail::asc::encode(values, options, allocator);
}

} // namespace elevation
