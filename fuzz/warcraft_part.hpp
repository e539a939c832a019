#pragma once

#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/formats/warcraft.hpp>

#include "promises.hpp"

namespace elevation::fuzz {

/// Flat, and where the lake of the fixtures is, so that the starts and trees of that lie on it.
inline Buffer<std::byte> sound_terrain() {
    detail::ByteWriter out{Allocator{}};
    out.text("W3E!");
    out.binary(11U);
    out.text("L");
    for (const std::uint32_t number : {0U, 0U, 0U, 9U, 3U}) {
        out.binary(number);
    }
    out.binary(-512.F);
    out.binary(-128.F);
    out.bytes(std::array<std::byte, std::size_t{9} * 3 * 7>{});
    return *out.finish();
}

/// Reads `input` as one part of a map. Whatever it holds, the terrain must come through.
inline void inspect_part(std::span<const std::byte> WarcraftFiles::*part, std::span<const std::byte> input) {
    static const Buffer<std::byte> terrain = sound_terrain();
    WarcraftFiles files{.w3e = terrain};
    files.*part = input;
    Buffer<Error> warnings;
    const Result<Map> map = decode_warcraft(files, {.trees = true, .warnings = &warnings});
    promise(map && map->size == Size{8, 2}, "a part never loses the terrain");
    for (const Error& warning : warnings) {
        inspect(warning);
    }
    inspect(map);
}

} // namespace elevation::fuzz
