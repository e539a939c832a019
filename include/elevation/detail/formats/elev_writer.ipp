#pragma once

#include <elevation/detail/base/digest.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/formats/elev_layout.hpp>
#include <elevation/formats/elev.hpp>
#include <elevation/generate/smooth.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace elev {

inline Status require_foreign(std::span<const std::byte> chunks) {
    const Status status = for_each_chunk(chunks, [](const Chunk& chunk) -> Status {
        if (index_of(chunk.tag) < known_tags.size()) {
            return Error{ErrorCode::invalid_argument, "the tag ", chunk.tag, " is the library's own"};
        }
        return {};
    });
    return status ? status : Error{ErrorCode::invalid_argument, "unknown_chunks: ", status.error().message()};
}

inline Result<bool> reproduces(const std::optional<SmoothRecipe>& recipe, const CornerLayer<float>& heights,
                               Allocator allocator) {
    if (!recipe || heights.empty() || !validate(*recipe)) {
        return false;
    }
    Workspace workspace{allocator};
    CornerLayer<float> made;
    ELEVATION_TRY(assign(made, CornerLayer<float>::create(heights.size(), 0, allocator)));
    ELEVATION_TRY(generate_smooth(*recipe, made, workspace));
    return as_text(std::as_bytes(made.cells())) == as_text(std::as_bytes(heights.cells()));
}

inline void open_chunk(ByteWriter& out, std::string_view tag, std::uint64_t length) {
    out.text(tag);
    out.binary(length);
}

inline void write_head(ByteWriter& out, const Map& map) {
    out.text(signature);
    out.binary(version);
    open_chunk(out, "HEAD", head_bytes);
    out.binary(map.size.width);
    out.binary(map.size.height);
    out.binary(map.tier_height);
    out.binary(map.smooth_scale);
    out.binary(map.cell_size);
}

inline void write_recipe(ByteWriter& out, std::string_view tag, const SmoothRecipe& recipe) {
    open_chunk(out, tag, recipe_bytes);
    out.binary(recipe.seed);
    out.binary(recipe.amplitude_256ths);
    out.binary(recipe.feature_size);
    out.binary(recipe.version);
}

inline void write_sites(ByteWriter& out, std::string_view tag, std::span<const Site> sites) {
    if (!sites.empty()) {
        open_chunk(out, tag, std::uint64_t{sites.size()} * site_bytes);
    }
    for (const Site& site : sites) {
        out.binary(site.tile.x);
        out.binary(site.tile.y);
        out.binary(site.player);
    }
}

template <class T, class At>
void write_layer(ByteWriter& out, std::string_view tag, const Layer<T, At>& layer) {
    if (!layer.empty()) {
        open_chunk(out, tag, layer.cells().size_bytes());
        out.binary(layer.cells());
    }
}

inline std::uint64_t most_bytes(const Map& map) {
    constexpr std::uint64_t framing = 512;
    return framing + map.level.cells().size() + map.ramp.cells().size() + map.blocked.cells().size() +
           map.holes.cells().size() + map.smooth.cells().size_bytes() + map.centres.cells().size_bytes() +
           map.altitude.offsets.cells().size_bytes() + map.altitude.internal.smooth.cells().size_bytes() +
           map.altitude.internal.centres.cells().size_bytes() + map.unknown_chunks.size() +
           (map.starts.size() + map.expansions.size()) * site_bytes;
}

} // namespace elev
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Buffer<std::byte>> encode_elev(const Map& map, Allocator allocator) {
    namespace elev = detail::elev;
    ELEVATION_TRY(elev::require_sound(map));
    ELEVATION_TRY(elev::require_foreign(map.unknown_chunks));
    detail::ByteWriter out{allocator};
    out.reserve(elev::most_bytes(map));
    const auto write_plain = [&](std::string_view tag, const auto& layer) {
        elev::write_layer(out, tag, layer);
        return Status{};
    };
    const auto write_seeded = [&](std::string_view tag, const CornerLayer<float>& heights, std::string_view recipe_tag,
                                  const std::optional<SmoothRecipe>& recipe) -> Status {
        bool exact = false;
        ELEVATION_TRY(assign(exact, elev::reproduces(recipe, heights, allocator)));
        if (exact) {
            elev::write_recipe(out, recipe_tag, *recipe);
        } else {
            elev::write_layer(out, tag, heights);
        }
        return {};
    };
    elev::write_head(out, map);
    ELEVATION_TRY(elev::for_each_plain_layer(map, write_plain));
    ELEVATION_TRY(elev::for_each_seeded_layer(map, write_seeded));
    elev::write_sites(out, "STRT", map.starts);
    elev::write_sites(out, "EXPN", map.expansions);
    out.bytes(map.unknown_chunks);
    out.binary(detail::Digest::of(out.written()));
    return out.finish();
}

} // namespace elevation
