#pragma once

#include <elevation/detail/formats/decimal.hpp>
#include <elevation/formats/pgm.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace pgm {

inline Result<std::int64_t> read_whole(text::Scanner& scanner, const char* name, std::int64_t low, std::int64_t high) {
    const std::string_view word = scanner.word();
    const std::optional<std::int64_t> number = text::parse_whole(word);
    if (word.empty()) {
        return Error{ErrorCode::corrupt, "it is truncated before ", name};
    }
    if (!number || *number < low || *number > high) {
        return text::fault_at(scanner, name, " is '", text::excerpt(word), "', and must be a whole number from ", low,
                              " to ", high);
    }
    return *number;
}

/// The samples of a binary file. One space ends the header, or the two bytes that Windows writes for a line's end.
inline Result<std::string_view> find_raster(std::string_view rest, std::uint64_t length) {
    const std::size_t gap = rest.starts_with("\r\n") && rest.size() >= length + 2 ? 2 : 1;
    if (rest.size() < length + gap) {
        return Error{ErrorCode::corrupt, "it is truncated: its samples take ", length, " bytes, and it has ",
                     rest.empty() ? 0 : rest.size() - 1};
    }
    return rest.substr(gap);
}

inline Status read_binary(std::string_view raster, std::int64_t maxval, CornerGrid<float> out) {
    std::size_t at = 0;
    for (std::int32_t y = 0; y < out.height(); ++y) {
        for (std::int32_t x = 0; x < out.width(); ++x) {
            std::int32_t value = static_cast<std::uint8_t>(raster[at++]);
            if (maxval > 255) {
                value = value * 256 + static_cast<std::uint8_t>(raster[at++]);
            }
            if (value > maxval) {
                return Error{ErrorCode::corrupt, "pixel ", Tile{x, y}, " is ", value, ", over its maxval of ", maxval};
            }
            out[{x, y}] = static_cast<float>(value);
        }
    }
    return {};
}

inline Status read_text(text::Scanner& scanner, std::int64_t maxval, CornerGrid<float> out) {
    for (std::int32_t y = 0; y < out.height(); ++y) {
        for (std::int32_t x = 0; x < out.width(); ++x) {
            std::int64_t value = 0;
            ELEVATION_TRY(assign(value, read_whole(scanner, "a sample", 0, maxval)));
            out[{x, y}] = static_cast<float>(value);
        }
    }
    return {};
}

} // namespace pgm
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Heightmap> decode_pgm(std::span<const std::byte> bytes, const ReadOptions& options,
                                           Allocator allocator) {
    namespace pgm = detail::pgm;
    Buffer<char> storage{allocator};
    std::string_view file = detail::as_text(bytes);
    const bool binary = file.starts_with("P5");
    if (!binary) {
        ELEVATION_TRY(assign(file, detail::text::as_ascii(bytes, options.limits, storage)));
    }
    detail::text::Scanner scanner{file};
    scanner.part_at_commas();
    if (!detail::text::same_word(scanner.word(), binary ? "p5" : "p2")) {
        return Error{ErrorCode::corrupt, "it does not start with P2 or P5, as a PGM does"};
    }
    std::int64_t width = 0;
    std::int64_t height = 0;
    std::int64_t maxval = 0;
    ELEVATION_TRY(assign(width, pgm::read_whole(scanner, "its width", 1, INT64_MAX)));
    ELEVATION_TRY(assign(height, pgm::read_whole(scanner, "its height", 1, INT64_MAX)));
    ELEVATION_TRY(assign(maxval, pgm::read_whole(scanner, "its maxval", 1, UINT16_MAX)));
    ELEVATION_TRY(detail::admit_samples(options.limits, width, height));
    const Size size{static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};

    std::string_view raster;
    if (binary) {
        ELEVATION_TRY(assign(raster, pgm::find_raster(scanner.rest(), size.area() * (maxval > 255 ? 2U : 1U))));
    } else if (const std::uint64_t found = scanner.count_words(); found != size.area()) {
        return detail::text::miscounted(found, size);
    }
    Heightmap heightmap{.full_range = HeightRange{0, static_cast<double>(maxval)}};
    ELEVATION_TRY(assign(heightmap.heights, CornerLayer<float>::create(size, 0, allocator)));
    const CornerGrid<float> out = detail::top_row_first(heightmap.heights, options.image_origin);
    ELEVATION_TRY(binary ? pgm::read_binary(raster, maxval, out) : pgm::read_text(scanner, maxval, out));
    return detail::finish_heightmap(std::move(heightmap), options, allocator);
}

} // namespace elevation
