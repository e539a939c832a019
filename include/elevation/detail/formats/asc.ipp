#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/formats/asc_layout.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/formats/height_scale.hpp>
#include <elevation/formats/asc.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace asc {

/// `fallback` if the header lacks it.
inline Result<double> read_real(std::string_view name, std::string_view word, char thousands, double fallback) {
    if (word.empty()) {
        return fallback;
    }
    const std::optional<text::Decimal> number = text::parse_decimal(word, thousands == ',' ? ',' : '\0');
    if (!number || is_missing(number->as<double>())) {
        return Error{ErrorCode::corrupt, name, " is '", text::excerpt(word), "', which is not a number"};
    }
    return number->as<double>();
}

/// The middle of the first cell along one axis, from whichever of two keywords the header has.
inline Result<double> read_origin(const Source& source, std::string_view corner_name, std::string_view corner,
                                  std::string_view centre_name, std::string_view centre, double step) {
    double middle = 0;
    double edge = 0;
    ELEVATION_TRY(assign(middle, read_real(centre_name, centre, source.thousands, step / 2)));
    ELEVATION_TRY(assign(edge, read_real(corner_name, corner, source.thousands, 0)));
    return corner.empty() ? middle : edge + step / 2;
}

inline Status read_place(const Source& source, const ReadOptions& options, Heightmap& heightmap) {
    const Header& header = source.header;
    Georeference at;
    double step = 0;
    ELEVATION_TRY(assign(step, read_real("cellsize", header.cellsize, source.thousands, 0)));
    ELEVATION_TRY(assign(at.step_x, read_real("dx", header.dx, source.thousands, step)));
    ELEVATION_TRY(assign(at.step_y, read_real("dy", header.dy, source.thousands, step)));
    ELEVATION_TRY(
        assign(at.west, read_origin(source, "xllcorner", header.xllcorner, "xllcenter", header.xllcenter, at.step_x)));
    ELEVATION_TRY(
        assign(at.south, read_origin(source, "yllcorner", header.yllcorner, "yllcenter", header.yllcenter, at.step_y)));
    if (header.cellsize.empty() && header.dx.empty() && header.dy.empty()) {
        return {};
    }
    heightmap.georeference = std::move(at);
    return options.cell_size != 0 ? Status{} : set_cell_size(heightmap, source.size(), options.cell_unit);
}

/// Calls `take(column, row, word, number, value)` for every value that is not missing. Row 0 is the south.
template <class Take>
Status read_values(Source& source, Take take) {
    float marker = missing_height;
    if (const std::string_view word = source.header.nodata_value; !word.empty() && !text::means_missing(word)) {
        const std::optional<text::Decimal> number = text::parse_decimal(word, source.thousands);
        if (!number) {
            return Error{ErrorCode::corrupt, "NODATA_value is '", text::excerpt(word), "', which is not a number"};
        }
        marker = number->as<float>();
    }
    // Programs round the largest float differently in the header and in the rows.
    constexpr float extreme = 3.4e38F;
    const bool has_marker = !is_missing(marker);
    const Size size = source.size();
    for (std::int32_t y = size.height - 1; y >= 0; --y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            const std::string_view word = source.values.word();
            const std::optional<text::Decimal> number = text::parse_decimal(word, source.thousands);
            if (word == source.header.nodata_value || (!number && text::means_missing(word))) {
                continue;
            }
            if (!number) {
                return text::fault_at(source.values, "'", text::excerpt(word), "' is not a number");
            }
            const auto value = number->as<float>();
            if (is_missing(value)) {
                return text::fault_at(source.values, text::excerpt(word), " is too large for a float");
            }
            if (!has_marker || (value != marker && larger(value, marker) > -extreme)) {
                ELEVATION_TRY(take(x, y, word, *number, value));
            }
        }
    }
    return {};
}

/// Fills one layer of `map`. The levels come first, and give the map its size, scale and holes.
inline Status read_bytes(std::span<const std::byte> bytes, const ReadOptions& options, Allocator allocator, Map& map,
                         Layer<std::uint8_t>& layer) {
    Buffer<char> storage{allocator};
    Source source;
    ELEVATION_TRY(assign(source, open(bytes, options.limits, storage)));
    ELEVATION_TRY(admit(options.limits, source.columns, source.rows, 4));
    const bool is_level = &layer == &map.level;
    if (!is_level && source.size() != map.size) {
        return Error{ErrorCode::size_mismatch, "it is ", source.size(), ", and level is ", map.size};
    }
    ELEVATION_TRY(check_values(source, options.decimal_mark));
    ELEVATION_TRY(assign(layer, Layer<std::uint8_t>::create(source.size(), 0, allocator)));
    if (is_level) {
        Heightmap scale;
        ELEVATION_TRY(read_place(source, options, scale));
        // These cells are tiles, so the map's first corner is a corner of the grid.
        scale.georeference.west -= scale.georeference.step_x / 2;
        scale.georeference.south -= scale.georeference.step_y / 2;
        hand_over_place(scale, map);
        map.size = source.size();
        map.cell_size = options.cell_size != 0 ? options.cell_size : map.cell_size;
        ELEVATION_TRY(assign(map.holes, Layer<std::uint8_t>::create(map.size, 1, allocator)));
    }
    return read_values(
        source, [&](std::int32_t x, std::int32_t y, std::string_view word, text::Decimal number, float) -> Status {
            const std::optional<std::int64_t> whole = text::whole_value(number);
            if (!whole || *whole < 0 || *whole > 255) {
                return text::fault_at(source.values, "tile ", Tile{x, y}, " is ", text::excerpt(word),
                                      ", and must be a whole number from 0 to 255");
            }
            layer[{x, y}] = static_cast<std::uint8_t>(*whole);
            if (is_level) {
                map.holes[{x, y}] = 0;
            }
            return {};
        });
}

inline Status block_holes(Map& map, Allocator allocator) {
    const std::span<const std::uint8_t> holes = map.holes.cells();
    if (std::find(holes.begin(), holes.end(), 1) == holes.end()) {
        map.holes = {};
        return {};
    }
    if (map.blocked.empty()) {
        ELEVATION_TRY(assign(map.blocked, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    }
    for (std::size_t i = 0; i < holes.size(); ++i) {
        if (holes[i] != 0) {
            map.blocked.cells()[i] |= blocked_by::hole;
        }
    }
    return {};
}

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
    const double cell_size_y = options.cell_size_y.value_or(options.cell_size);
    ELEVATION_TRY(require_positive("cell_size_y", cell_size_y));
    ELEVATION_TRY(require_finite("origin.x", options.origin.x));
    ELEVATION_TRY(require_finite("origin.y", options.origin.y));
    double marker = 0;
    ELEVATION_TRY(assign(marker, unused_marker(cells, options)));

    const double rim = values.placement() == Placement::corners ? 0.5 : 0;
    ByteWriter out{allocator};
    out.text("ncols ", cells.width(), "\nnrows ", cells.height(), "\nxllcorner ",
             options.origin.x - rim * options.cell_size, "\nyllcorner ", options.origin.y - rim * cell_size_y);
    if (cell_size_y == options.cell_size) {
        out.text("\ncellsize ", options.cell_size);
    } else {
        out.text("\ndx ", options.cell_size, "\ndy ", cell_size_y);
    }
    out.text("\nNODATA_value ", marker, "\n");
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

ELEVATION_API Result<Heightmap> decode_asc(std::span<const std::byte> bytes, const ReadOptions& options,
                                           Allocator allocator) {
    namespace asc = detail::asc;
    Buffer<char> storage{allocator};
    asc::Source source;
    ELEVATION_TRY(assign(source, asc::open(bytes, options.limits, storage)));
    ELEVATION_TRY(detail::admit_samples(options.limits, source.columns, source.rows));
    ELEVATION_TRY(asc::check_values(source, options.decimal_mark));
    Heightmap heightmap;
    ELEVATION_TRY(asc::read_place(source, options, heightmap));
    ELEVATION_TRY(assign(heightmap.heights, CornerLayer<float>::create(source.size(), missing_height, allocator)));
    ELEVATION_TRY(asc::read_values(
        source, [&](std::int32_t x, std::int32_t y, std::string_view, detail::text::Decimal, float value) {
            heightmap.heights[{x, y}] = value;
            return Status{};
        }));
    return detail::finish_heightmap(std::move(heightmap), options, allocator);
}

ELEVATION_API Result<Map> decode_asc_tiers(std::span<const std::byte> level, std::span<const std::byte> ramp,
                                           std::span<const std::byte> blocked, const ReadOptions& options,
                                           Allocator allocator) {
    ELEVATION_TRY(detail::require_between("cell_size", options.cell_size, 0, 1e8));
    Map map;
    const auto read = [&](const char* name, std::span<const std::byte> bytes, Layer<std::uint8_t>& layer) {
        const Status status = detail::asc::read_bytes(bytes, options, allocator, map, layer);
        return status ? status : status.error().within(name);
    };
    ELEVATION_TRY(read("level", level, map.level));
    ELEVATION_TRY(ramp.empty() ? Status{} : read("ramp", ramp, map.ramp));
    ELEVATION_TRY(blocked.empty() ? Status{} : read("blocked", blocked, map.blocked));
    ELEVATION_TRY(detail::asc::block_holes(map, allocator));
    return map;
}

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
