#pragma once

#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/formats/elev_layout.hpp>
#include <elevation/formats/chunks.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::elev {

/// Calls `visit(chunk)` for all of a map's chunks, or for none if the tag or the list is unsound.
template <class Visit>
Status for_each_carried(const Map& map, std::string_view tag, Visit visit) {
    if (tag.size() != 4) {
        return Error{ErrorCode::invalid_argument, "the tag \"", tag, "\" has ", tag.size(), " bytes, not 4"};
    }
    if (index_of(tag) < known_tags.size()) {
        return Error{ErrorCode::invalid_argument, "the tag ", tag, " is the library's own, for a field of the map"};
    }
    if (const Status sound = for_each_chunk(map.unknown_chunks, [](const Chunk&) { return Status{}; }); !sound) {
        return sound.error().within("unknown_chunks");
    }
    return for_each_chunk(map.unknown_chunks, [&visit](const Chunk& chunk) {
        visit(chunk);
        return Status{};
    });
}

/// The list is built anew, since `payload` may lie in the old one.
inline Status replace_carried(Map& map, std::string_view tag, std::optional<std::span<const std::byte>> payload) {
    ByteWriter out{map.unknown_chunks.allocator()};
    out.reserve(std::uint64_t{map.unknown_chunks.size()} + (payload ? chunk_header_bytes + payload->size() : 0));
    const auto write_once = [&] {
        if (payload) {
            out.text(tag);
            out.binary(std::uint64_t{payload->size()});
            out.bytes(*payload);
            payload.reset();
        }
    };
    ELEVATION_TRY(for_each_carried(map, tag, [&](const Chunk& chunk) {
        if (chunk.tag == tag) {
            write_once();
        } else {
            out.bytes(chunk.whole);
        }
    }));
    write_once();
    return assign(map.unknown_chunks, out.finish());
}

} // namespace detail::inline ELEVATION_ISA::elev

ELEVATION_API Result<std::span<const std::byte>> find_chunk(const Map& map, std::string_view tag) {
    std::optional<std::span<const std::byte>> found;
    ELEVATION_TRY(detail::elev::for_each_carried(map, tag, [&](const detail::elev::Chunk& chunk) {
        if (!found && chunk.tag == tag) {
            found = chunk.payload;
        }
    }));
    if (!found) {
        return Error{ErrorCode::not_found, "the map has no ", tag, " chunk"};
    }
    return *found;
}

ELEVATION_API Status set_chunk(Map& map, std::string_view tag, std::span<const std::byte> payload) {
    return detail::elev::replace_carried(map, tag, payload);
}

ELEVATION_API Status remove_chunk(Map& map, std::string_view tag) {
    return detail::elev::replace_carried(map, tag, std::nullopt);
}

} // namespace elevation
