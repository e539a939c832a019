#pragma once

// Data of your own in a map's `.elev` file. A chunk is a tag of 4 characters and any bytes. It travels in
// `Map::unknown_chunks`, which saving writes and loading reads. Tags in capitals are reserved for the library, so give
// yours a lower-case letter.

#include <elevation/core/map.hpp>

namespace elevation {

/// The bytes of the first chunk with this tag, or the error `not_found`. They last until the map's chunks change.
[[nodiscard]] ELEVATION_API Result<std::span<const std::byte>> find_chunk(const Map& map, std::string_view tag);

/// Makes `payload` the map's only chunk with this tag, in the place of the first that it had, or else last. It refuses
/// the tags that hold the fields of a `Map`.
[[nodiscard]] ELEVATION_API Status set_chunk(Map& map, std::string_view tag, std::span<const std::byte> payload);

/// Removes every chunk with this tag. It is no error if there is none.
[[nodiscard]] ELEVATION_API Status remove_chunk(Map& map, std::string_view tag);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/chunks.ipp>
#endif
