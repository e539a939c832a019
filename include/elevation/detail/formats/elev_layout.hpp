#pragma once

// What the reader and the writer of .elev agree on.

#include <elevation/core/map.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/formats/byte_reader.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace elev {

inline constexpr std::string_view signature = "\x89"
                                              "ELEV\r\n\x1A";
inline constexpr std::uint32_t version = 1;
inline constexpr std::size_t chunk_header_bytes = 12;
inline constexpr std::size_t checksum_bytes = 8;
inline constexpr std::size_t head_bytes = 24;
inline constexpr std::size_t recipe_bytes = 20;
inline constexpr std::size_t site_bytes = 12;
inline constexpr std::size_t place_bytes = 32; ///< Before the text of the system.

inline constexpr std::array<std::string_view, 20> known_tags{"HEAD", "LEVL", "RAMP", "BLOK", "HOLE", "SMTH", "SEED",
                                                             "CNTR", "STRT", "EXPN", "AOFF", "ARLF", "ASED", "ACTR",
                                                             "GEOR", "ASPC", "SEAL", "SGHT", "NBLD", "WDEP"};

/// The place of a tag in `known_tags`, or their number.
[[nodiscard]] inline std::size_t index_of(std::string_view tag) {
    return static_cast<std::size_t>(std::find(known_tags.begin(), known_tags.end(), tag) - known_tags.begin());
}

struct Chunk {
    std::string_view tag;
    std::span<const std::byte> payload;
    std::span<const std::byte> whole;
};

template <class Visit>
Status for_each_chunk(std::span<const std::byte> chunks, Visit visit) {
    for (ByteReader reader{chunks}; !reader.rest().empty();) {
        const std::span<const std::byte> start = reader.rest();
        const std::string_view tag = as_text(reader.bytes(4));
        const std::span<const std::byte> payload = reader.bytes(reader.binary<std::uint64_t>());
        if (reader.overran()) {
            return Error{ErrorCode::corrupt, "a chunk runs past the end, ", start.size(), " bytes after its start"};
        }
        ELEVATION_TRY(visit(Chunk{tag, payload, start.first(chunk_header_bytes + payload.size())}));
    }
    return {};
}

/// Calls `visit(tag, layer)` for the layers that are always stored as they are.
template <class AnyMap, class Visit>
Status for_each_plain_layer(AnyMap& map, Visit visit) {
    ELEVATION_TRY(visit("LEVL", map.level));
    ELEVATION_TRY(visit("RAMP", map.ramp));
    ELEVATION_TRY(visit("BLOK", map.blocked));
    ELEVATION_TRY(visit("HOLE", map.holes));
    ELEVATION_TRY(visit("SGHT", map.sight_blockers));
    ELEVATION_TRY(visit("NBLD", map.unbuildable));
    ELEVATION_TRY(visit("WDEP", map.water_depth_256ths));
    ELEVATION_TRY(visit("CNTR", map.centres));
    ELEVATION_TRY(visit("AOFF", map.altitude.offsets));
    return visit("ACTR", map.altitude.internal.centres);
}

/// Calls `visit(tag, layer, recipe_tag, recipe)` for the layers that a recipe may stand in for.
template <class AnyMap, class Visit>
Status for_each_seeded_layer(AnyMap& map, Visit visit) {
    ELEVATION_TRY(visit("SMTH", map.smooth, "SEED", map.smooth_recipe));
    return visit("ARLF", map.altitude.internal.smooth, "ASED", map.altitude.internal.recipe);
}

inline Status require_sites(const char* name, std::span<const Site> sites, Size size) {
    for (const Site& site : sites) {
        if (!size.contains(site.tile)) {
            return Error{ErrorCode::invalid_argument, name, " holds ", site.tile, ", which is off the map of ", size};
        }
        if (site.player < 0) {
            return Error{ErrorCode::invalid_argument, name, " holds player ", site.player,
                         ", and players count from 0"};
        }
    }
    return {};
}

inline Status require_place(const Georeference& place) {
    if (!all_finite(place.west, place.south, place.step_x, place.step_y)) {
        return Error{ErrorCode::invalid_argument, "georeference holds a figure that is not finite"};
    }
    if (place.empty()) {
        return {};
    }
    ELEVATION_TRY(require_positive("georeference.step_x", place.step_x));
    return require_positive("georeference.step_y", place.step_y);
}

/// Both directions hold a map to the same standard, so whatever saves also loads.
inline Status require_sound(const Map& map) {
    ELEVATION_TRY(validate(map.surface()));
    ELEVATION_TRY(allow_grid("water_depth_256ths", map.water_depth_256ths.grid(), map.size));
    ELEVATION_TRY(allow_grid("altitude.offsets", map.altitude.offsets.grid(), map.size.corners()));
    ELEVATION_TRY(allow_grid("the relief under the altitude", map.altitude.internal.smooth.grid(), map.size.corners()));
    ELEVATION_TRY(allow_grid("the centres under the altitude", map.altitude.internal.centres.grid(), map.size));
    ELEVATION_TRY(require_between("cell_size", map.cell_size, 0, 1e30));
    ELEVATION_TRY(require_positive("cell_aspect", map.cell_aspect));
    ELEVATION_TRY(require_between("sea_level", map.sea_level.value_or(0), -1e38, 1e38));
    ELEVATION_TRY(require_place(map.georeference));
    ELEVATION_TRY(require_sites("starts", map.starts, map.size));
    return require_sites("expansions", map.expansions, map.size);
}

} // namespace elev
} // namespace elevation::detail::inline ELEVATION_ISA
