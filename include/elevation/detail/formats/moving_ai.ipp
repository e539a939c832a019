#pragma once

#include <elevation/detail/formats/decimal.hpp>
#include <elevation/formats/moving_ai.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace moving_ai {

inline Status read_side(text::Scanner& scanner, std::string_view name, std::int64_t& side) {
    if (side != 0) {
        return text::fault_at(scanner, "its header gives ", name, " twice");
    }
    const std::string_view word = scanner.word();
    side = text::parse_whole(word).value_or(0);
    if (side < 1) {
        return text::fault_at(scanner, "its ", name, " is '", text::excerpt(word),
                              "', and must be a whole number above 0");
    }
    return {};
}

inline Result<Size> read_header(text::Scanner& scanner, const Limits& limits) {
    std::int64_t width = 0;
    std::int64_t height = 0;
    for (std::string_view word = scanner.word(); !text::same_word(word, "map"); word = scanner.word()) {
        if (word.empty()) {
            return Error{ErrorCode::corrupt, "it is truncated before the line 'map'"};
        }
        if (text::same_word(word, "width")) {
            ELEVATION_TRY(read_side(scanner, "width", width));
        } else if (text::same_word(word, "height")) {
            ELEVATION_TRY(read_side(scanner, "height", height));
        } else if (!text::same_word(word, "type")) {
            return text::fault_at(scanner, "'", text::excerpt(word),
                                  "' is none of type, height, width and map, which head a Moving AI map");
        } else if (word = scanner.word(); !text::same_word(word, "octile")) {
            return text::fault_at(scanner, "its type is '", text::excerpt(word), "', and only octile can be read");
        }
    }
    if (width == 0 || height == 0) {
        return text::fault_at(scanner, "its header gives no ", width == 0 ? "width" : "height");
    }
    ELEVATION_TRY(admit(limits, width, height, 1));
    return Size{static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
}

[[nodiscard]] constexpr std::optional<std::uint8_t> blocking_of(char letter) {
    switch (letter) {
    case '.':
    case 'G':
    case 'S': return std::uint8_t{0};
    case '@':
    case 'O':
    case 'T': return blocked_by::obstacle;
    case 'W': return blocked_by::water;
    default: return std::nullopt;
    }
}

/// Checks the rows, and writes them if `blocked` is present.
inline Status read_rows(text::Scanner scanner, Size size, Grid<std::uint8_t> blocked) {
    for (std::int32_t y = 0; y < size.height; ++y) {
        const std::string_view row = scanner.word();
        if (row.empty()) {
            return Error{ErrorCode::corrupt, "it is truncated: it has ", y, " rows, and its height is ", size.height};
        }
        if (row.size() != static_cast<std::size_t>(size.width)) {
            return text::fault_at(scanner, "the row has ", row.size(),
                                  " tiles before a gap or its end, and the width is ", size.width);
        }
        for (std::size_t x = 0; x < row.size(); ++x) {
            const std::optional<std::uint8_t> reasons = blocking_of(row[x]);
            if (!reasons) {
                return text::fault_at(scanner, "column ", x + 1, " holds '", row.substr(x, 1),
                                      "', which is none of . G S @ O T W");
            }
            if (!blocked.empty()) {
                blocked.row(size.height - 1 - y)[x] = *reasons;
            }
        }
    }
    return scanner.word().empty() ? Status{}
                                  : text::fault_at(scanner, "it has more rows than its height of ", size.height);
}

} // namespace moving_ai
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Map> decode_moving_ai(std::span<const std::byte> bytes, const ReadOptions& options,
                                           Allocator allocator) {
    Buffer<char> storage{allocator};
    std::string_view file;
    ELEVATION_TRY(assign(file, detail::text::as_ascii(bytes, options.limits, storage)));
    detail::text::Scanner scanner{file};
    scanner.part_at_commas();
    Map map;
    ELEVATION_TRY(assign(map.size, detail::moving_ai::read_header(scanner, options.limits)));
    // A header alone must not claim the memory of a whole map.
    ELEVATION_TRY(detail::moving_ai::read_rows(scanner, map.size, {}));
    ELEVATION_TRY(assign(map.blocked, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    ELEVATION_TRY(detail::moving_ai::read_rows(scanner, map.size, map.blocked));
    return map;
}

} // namespace elevation
