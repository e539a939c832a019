#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/formats/byte_reader.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/formats/chunks.hpp>
#include <elevation/render/paint_chunk.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::painting {

inline constexpr std::uint32_t chunk_version = 1;
inline constexpr const char* soundness = "weights must add up to 255, heaviest first, with no material twice";

inline Paint read_paint(ByteReader& in) {
    Paint paint;
    if (const std::span<const std::byte> bytes = in.bytes(sizeof paint); !bytes.empty()) {
        std::memcpy(static_cast<void*>(&paint), bytes.data(), sizeof paint);
    }
    return paint;
}

inline Status read_head(ByteReader& in, Size tiles) {
    const auto version = in.binary<std::uint32_t>();
    const Size size{in.binary<std::int32_t>(), in.binary<std::int32_t>()};
    if (in.overran()) {
        return Error{ErrorCode::corrupt, "the paint is cut short in its head"};
    }
    if (version != chunk_version) {
        return Error{ErrorCode::unsupported, "the paint is version ", version, ", and this build reads ",
                     chunk_version};
    }
    if (size != tiles) {
        return Error{ErrorCode::size_mismatch, "the paint is for ", size, " tiles, and the map has ", tiles};
    }
    return {};
}

inline Status require_runs(ByteReader in, Size size) {
    std::uint64_t tiles = 0;
    for (std::size_t run = 0; !in.rest().empty(); ++run) {
        const auto length = in.binary<std::uint16_t>();
        const Paint paint = read_paint(in);
        if (in.overran() || length == 0) {
            return Error{ErrorCode::corrupt, "run ", run, " of the paint is ", in.overran() ? "cut short" : "empty"};
        }
        if (!paint.is_sound()) {
            return Error{ErrorCode::corrupt, "run ", run, " of the paint is unsound: ", soundness};
        }
        tiles += length;
    }
    if (tiles != size.area()) {
        return Error{ErrorCode::corrupt, "the paint's runs hold ", tiles, " tiles, and the map has ", size.area()};
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA::painting

ELEVATION_API Status store_paint(Map& map, Grid<const Paint> paint) {
    ELEVATION_TRY(detail::require_map_size(map.size));
    ELEVATION_TRY(detail::require_grid("paint", paint, map.size));
    detail::ByteWriter out{map.unknown_chunks.allocator()};
    out.binary(detail::painting::chunk_version);
    out.binary(map.size.width);
    out.binary(map.size.height);
    Paint run = paint[{0, 0}];
    std::uint16_t length = 0;
    const auto end_run = [&] {
        out.binary(std::exchange(length, std::uint16_t{0}));
        out.bytes(std::as_bytes(std::span{&run, 1}));
    };
    for (Tile tile{}; tile.y < map.size.height; ++tile.y) {
        for (tile.x = 0; tile.x < map.size.width; ++tile.x, ++length) {
            if (paint[tile] != run || length == UINT16_MAX) {
                end_run();
                run = paint[tile];
            }
            if (length == 0 && !run.is_sound()) {
                return Error{ErrorCode::invalid_argument, "paint at ", tile,
                             " is unsound: ", detail::painting::soundness};
            }
        }
    }
    end_run();
    const Result<Buffer<std::byte>> bytes = out.finish();
    ELEVATION_TRY(bytes);
    return set_chunk(map, paint_tag, *bytes);
}

ELEVATION_API Result<Layer<Paint>> load_paint(const Map& map, const Limits& limits, Allocator allocator) {
    const Result<std::span<const std::byte>> bytes = find_chunk(map, paint_tag);
    ELEVATION_TRY(bytes);
    detail::ByteReader in{*bytes};
    ELEVATION_TRY(detail::painting::read_head(in, map.size));
    ELEVATION_TRY(detail::admit(limits, map.size.width, map.size.height, sizeof(Paint)));
    ELEVATION_TRY(detail::painting::require_runs(in, map.size));
    Layer<Paint> paint;
    ELEVATION_TRY(assign(paint, Layer<Paint>::create(map.size, {}, allocator)));
    for (Paint* next = paint.cells().data(); !in.rest().empty();) {
        const auto length = in.binary<std::uint16_t>();
        next = std::fill_n(next, length, detail::painting::read_paint(in));
    }
    return paint;
}

} // namespace elevation
