#pragma once

#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/formats/height_scale.hpp>
#include <elevation/detail/formats/text_scanner.hpp>
#include <elevation/detail/formats/wgs84.hpp>
#include <elevation/formats/raw.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace raw {

struct Layout {
    Size size{};
    RawSample sample = RawSample::uint16;
    bool big_endian = false;
    bool north_first = false;
};

[[nodiscard]] constexpr std::uint32_t bytes_of(RawSample sample) {
    return sample == RawSample::uint8 ? 1 : sample == RawSample::float32 ? 4 : 2;
}

/// The side of the square of samples that fills `length` bytes, or 0.
[[nodiscard]] inline std::int64_t square_side(std::uint64_t length, RawSample sample) {
    const std::int64_t side = std::llround(std::sqrt(static_cast<double>(length) / bytes_of(sample)));
    return static_cast<std::uint64_t>(side * side) * bytes_of(sample) == length ? side : 0;
}

inline Result<Layout> fit_given_size(std::uint64_t length, Size size, RawSample sample, const Limits& limits) {
    if (size.empty()) {
        return Error{ErrorCode::invalid_argument, "the option raw_size is ", size, ", which has no samples"};
    }
    ELEVATION_TRY(admit_samples(limits, size.width, size.height));
    const std::uint64_t area = size.area();
    if (sample == RawSample::automatic) {
        sample = length == area ? RawSample::uint8 : length == area * 4 ? RawSample::float32 : RawSample::uint16;
    }
    if (length != area * bytes_of(sample)) {
        return Error{ErrorCode::size_mismatch,
                     "it has ",
                     length,
                     " bytes, and the option raw_size of ",
                     size,
                     " takes ",
                     area * bytes_of(sample),
                     " at ",
                     8 * bytes_of(sample),
                     " bits a sample"};
    }
    return Layout{size, sample};
}

inline Result<Layout> fit_square(std::uint64_t length, RawSample sample, const Limits& limits) {
    if (sample == RawSample::automatic) {
        if (const std::int64_t side = square_side(length, RawSample::float32); side != 0) {
            return Error{ErrorCode::ambiguous,
                         "its ",
                         length,
                         " bytes are a square of ",
                         side,
                         " floats or of ",
                         2 * side,
                         " bytes, or an oblong: set the option raw_sample or the option raw_size"};
        }
        sample = square_side(length, RawSample::uint8) != 0 ? RawSample::uint8 : RawSample::uint16;
    }
    const std::int64_t side = square_side(length, sample);
    if (side == 0) {
        return Error{ErrorCode::ambiguous,
                     "its ",
                     length,
                     " bytes are not a square of ",
                     8 * bytes_of(sample),
                     "-bit samples: set the option raw_size to its width and height"};
    }
    ELEVATION_TRY(admit_samples(limits, side, side));
    return Layout{{static_cast<std::int32_t>(side), static_cast<std::int32_t>(side)}, sample};
}

/// Whether 16-bit samples are noise as little-endian and ground as big-endian.
[[nodiscard]] inline bool looks_big_endian(std::span<const std::byte> bytes) {
    std::uint64_t steps = 0;
    std::uint64_t as_little = 0;
    std::uint64_t as_big = 0;
    bool first_byte_varies = false;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        const std::int32_t first = read_number<std::uint8_t>(&bytes[at]) - read_number<std::uint8_t>(&bytes[at - 2]);
        const std::int32_t last = read_number<std::uint8_t>(&bytes[at + 1]) - read_number<std::uint8_t>(&bytes[at - 1]);
        // Steps wrap, so that signed samples measure the same.
        as_little += static_cast<std::uint64_t>(magnitude<std::int32_t>(static_cast<std::int16_t>(last * 256 + first)));
        as_big += static_cast<std::uint64_t>(magnitude<std::int32_t>(static_cast<std::int16_t>(first * 256 + last)));
        steps += first != 0 || last != 0 ? 1 : 0;
        first_byte_varies |= first != 0;
    }
    return first_byte_varies && steps >= 256 && as_little > 2048 * steps && as_little > 8 * as_big;
}

template <class T, std::endian Order>
void read_rows(const std::byte* from, CornerGrid<float> out) {
    for (std::int32_t y = 0; y < out.height(); ++y) {
        for (std::int32_t x = 0; x < out.width(); ++x, from += sizeof(T)) {
            const auto height = static_cast<float>(read_number<T, Order>(from));
            out[{x, y}] = is_missing(height) ? missing_height : height;
        }
    }
}

template <class T>
void read_as(const std::byte* from, const Layout& layout, Heightmap& heightmap) {
    const CornerGrid<float> out = layout.north_first ? heightmap.heights.grid().flipped() : heightmap.heights.grid();
    if (layout.big_endian) {
        read_rows<T, std::endian::big>(from, out);
    } else {
        read_rows<T, std::endian::little>(from, out);
    }
    if constexpr (std::is_unsigned_v<T>) {
        heightmap.full_range = {0, static_cast<T>(-1)};
    }
}

inline Result<Heightmap> read(std::span<const std::byte> bytes, const Layout& layout, Allocator allocator) {
    Heightmap heightmap;
    ELEVATION_TRY(assign(heightmap.heights, CornerLayer<float>::create(layout.size, 0, allocator)));
    if (layout.sample == RawSample::uint8) {
        read_as<std::uint8_t>(bytes.data(), layout, heightmap);
    } else if (layout.sample == RawSample::int16) {
        read_as<std::int16_t>(bytes.data(), layout, heightmap);
    } else if (layout.sample == RawSample::float32) {
        read_as<float>(bytes.data(), layout, heightmap);
    } else {
        read_as<std::uint16_t>(bytes.data(), layout, heightmap);
    }
    return heightmap;
}

/// Tiles of three seconds, of one, of one with half the columns beyond 50 degrees, and of half a second.
inline constexpr std::array<Size, 4> hgt_sizes{{{1201, 1201}, {3601, 3601}, {1801, 3601}, {7201, 7201}}};

inline Result<Size> hgt_size(std::uint64_t length) {
    for (const Size size : hgt_sizes) {
        if (length == std::uint64_t{size.area()} * 2) {
            return size;
        }
    }
    return Error{ErrorCode::ambiguous, "its ", length,
                 " bytes are no SRTM tile, which has 2884802 or 25934402: it is truncated, or else set the option "
                 "raw_size to its width and height"};
}

/// A tile's south-west sample, in degrees.
struct TileName {
    double south = 0;
    std::optional<double> west{};
};

/// From the last N44W072 or the like in a path.
[[nodiscard]] inline std::optional<TileName> tile_named(std::string_view name) {
    std::optional<TileName> tile;
    for (; name.size() >= 4; name.remove_prefix(1)) {
        const char pole = text::lower(name[0]);
        const char side = text::lower(name[3]);
        if ((pole == 'n' || pole == 's') && text::is_digit(name[1]) && text::is_digit(name[2]) &&
            (side == 'e' || side == 'w')) {
            tile = TileName{(pole == 'n' ? 1.0 : -1.0) * ((name[1] - '0') * 10 + (name[2] - '0'))};
            if (name.size() >= 7 && std::all_of(name.begin() + 4, name.begin() + 7, text::is_digit)) {
                tile->west = (side == 'e' ? 1 : -1) * ((name[4] - '0') * 100 + (name[5] - '0') * 10 + (name[6] - '0'));
            }
        }
    }
    return tile;
}

} // namespace raw
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Heightmap> decode_raw(std::span<const std::byte> bytes, const ReadOptions& options,
                                           Allocator allocator) {
    namespace raw = detail::raw;
    if (bytes.empty()) {
        return Error{ErrorCode::corrupt, "it is empty"};
    }
    raw::Layout layout;
    ELEVATION_TRY(
        assign(layout, options.raw_size == Size{}
                           ? raw::fit_square(bytes.size(), options.raw_sample, options.limits)
                           : raw::fit_given_size(bytes.size(), options.raw_size, options.raw_sample, options.limits)));
    if (options.raw_byte_order == ByteOrder::automatic && raw::bytes_of(layout.sample) == 2 &&
        raw::looks_big_endian(bytes)) {
        return Error{ErrorCode::ambiguous,
                     "it is noise if little-endian and smooth if big-endian: set the option raw_byte_order"};
    }
    layout.big_endian = options.raw_byte_order == ByteOrder::big;
    layout.north_first = options.raw_north_first;
    Heightmap heightmap;
    ELEVATION_TRY(assign(heightmap, raw::read(bytes, layout, allocator)));
    return detail::finish_heightmap(std::move(heightmap), options, allocator);
}

ELEVATION_API Result<Heightmap> decode_hgt(std::span<const std::byte> bytes, std::string_view name,
                                           const ReadOptions& options, Allocator allocator) {
    namespace raw = detail::raw;
    Size size = options.raw_size;
    ELEVATION_TRY(size == Size{} ? assign(size, raw::hgt_size(bytes.size())) : Status{});
    raw::Layout layout;
    ELEVATION_TRY(assign(layout, raw::fit_given_size(bytes.size(), size, RawSample::int16, options.limits)));
    layout.big_endian = true;
    layout.north_first = true;
    Heightmap heightmap;
    ELEVATION_TRY(assign(heightmap, raw::read(bytes, layout, allocator)));
    for (float& height : heightmap.heights.cells()) {
        height = height == INT16_MIN ? missing_height : height;
    }
    const double step_x = 1.0 / detail::larger(size.width - 1, 1);
    const double step_y = 1.0 / detail::larger(size.height - 1, 1);
    const std::optional<raw::TileName> tile = raw::tile_named(name);
    ELEVATION_TRY(detail::set_cell_size(heightmap, step_x, step_y, CellUnit::degrees, tile ? tile->south + 0.5 : 0));
    if (tile && tile->west) {
        heightmap.georeference = {*tile->west, tile->south, step_x, step_y, Buffer<char>{allocator}};
        ELEVATION_TRY(heightmap.georeference.system.assign(detail::wgs84_text));
    }
    return detail::finish_heightmap(std::move(heightmap), options, allocator);
}

ELEVATION_API HeightRange range_for_16_bits(Samples<const float> heights) {
    const Grid<const float> cells = heights.cells();
    const HeightRange extent = detail::extent_of(cells);
    bool whole = extent.low >= 0 && extent.high <= UINT16_MAX;
    for (std::int32_t y = 0; whole && y < cells.height(); ++y) {
        whole = std::all_of(cells.row(y), cells.row(y) + cells.width(),
                            [](float height) { return is_missing(height) || height == std::floor(height); });
    }
    return whole ? HeightRange{0, UINT16_MAX} : extent;
}

ELEVATION_API Result<Buffer<std::byte>> encode_r16(Samples<const float> heights, HeightRange range,
                                                   Allocator allocator) {
    const Grid<const float> cells = heights.cells();
    ELEVATION_TRY(detail::require_within(cells, range));
    detail::ByteWriter out{allocator};
    out.reserve(std::uint64_t{cells.size().area()} * 2);
    for (std::int32_t y = 0; y < cells.height(); ++y) {
        for (std::int32_t x = 0; x < cells.width(); ++x) {
            if (is_missing(cells[{x, y}])) {
                return Error{ErrorCode::invalid_argument, "the height at ", Tile{x, y},
                             " is missing, which R16 cannot express: write PNG or .asc, or fill the gaps first, "
                             "as the option fill_gaps does"};
            }
            out.binary(detail::to_16_bits(range, cells[{x, y}]));
        }
    }
    return out.finish();
}

} // namespace elevation
