#pragma once

#include <elevation/detail/base/digest.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/formats/elev_layout.hpp>
#include <elevation/formats/elev.hpp>
#include <elevation/generate/smooth.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace elev {

/// The chunks of a file whose signature, version and checksum are right.
inline Result<std::span<const std::byte>> open(std::span<const std::byte> bytes) {
    ByteReader reader{bytes};
    if (as_text(reader.bytes(signature.size())) != signature) {
        return Error{ErrorCode::corrupt, "it does not start as an .elev file does"};
    }
    const auto file_version = reader.binary<std::uint32_t>();
    if (reader.rest().size() < checksum_bytes) {
        return Error{ErrorCode::corrupt, "it is truncated after ", bytes.size(), " bytes"};
    }
    const std::span<const std::byte> summed = bytes.first(bytes.size() - checksum_bytes);
    if (Digest::of(summed) != read_number<std::uint64_t>(&bytes[summed.size()])) {
        return Error{ErrorCode::corrupt, "its checksum is wrong: it is truncated or damaged"};
    }
    if (file_version != version) {
        return Error{ErrorCode::unsupported, "it is .elev version ", file_version, ", and this build reads ", version};
    }
    return reader.bytes(reader.rest().size() - checksum_bytes);
}

/// Where the known chunks lie.
class Contents {
public:
    Status index(std::span<const std::byte> chunks) {
        return for_each_chunk(chunks, [this](const Chunk& chunk) -> Status {
            const std::size_t index = index_of(chunk.tag);
            if (index == known_tags.size()) {
                unknown_bytes_ += chunk.whole.size();
            } else if (payloads_[index]) {
                return Error{ErrorCode::corrupt, "it has two ", chunk.tag, " chunks"};
            } else {
                payloads_[index] = chunk.payload;
            }
            return {};
        });
    }

    [[nodiscard]] bool has(std::string_view tag) const { return payloads_[index_of(tag)].has_value(); }
    [[nodiscard]] std::size_t unknown_bytes() const { return unknown_bytes_; }

    /// Empty if the chunk is absent.
    [[nodiscard]] std::span<const std::byte> payload(std::string_view tag) const {
        return payloads_[index_of(tag)].value_or(std::span<const std::byte>{});
    }

    [[nodiscard]] Status require_length(std::string_view tag, std::uint64_t length) const {
        if (payload(tag).size() != length) {
            return Error{ErrorCode::corrupt, "its ", tag, " chunk has ", payload(tag).size(), " bytes, not ", length};
        }
        return {};
    }

private:
    std::array<std::optional<std::span<const std::byte>>, known_tags.size()> payloads_{};
    std::size_t unknown_bytes_ = 0;
};

inline Status read_head(const Contents& contents, Map& map) {
    ELEVATION_TRY(contents.require_length("HEAD", head_bytes));
    ByteReader head{contents.payload("HEAD")};
    map.size = {head.binary<std::int32_t>(), head.binary<std::int32_t>()};
    map.tier_height = head.binary<float>();
    map.smooth_scale = head.binary<float>();
    map.cell_size = head.binary<double>();
    return {};
}

template <class T, class At>
Status read_layer(const Contents& contents, std::string_view tag, Size tiles, Layer<T, At>& layer,
                  Allocator allocator) {
    if (!contents.has(tag)) {
        return {};
    }
    const Size size = std::is_same_v<At, Corner> ? tiles.corners() : tiles;
    ELEVATION_TRY(contents.require_length(tag, std::uint64_t{size.area()} * sizeof(T)));
    ELEVATION_TRY(assign(layer, Layer<T, At>::create(size, T{}, allocator)));
    const std::byte* from = contents.payload(tag).data();
    for (T& cell : layer.cells()) {
        cell = read_number<T>(from);
        from += sizeof(T);
    }
    return {};
}

inline Result<SmoothRecipe> read_recipe(const Contents& contents, std::string_view tag) {
    ELEVATION_TRY(contents.require_length(tag, recipe_bytes));
    ByteReader in{contents.payload(tag)};
    const SmoothRecipe recipe{in.binary<std::uint64_t>(), in.binary<std::int32_t>(), in.binary<std::int32_t>(),
                              in.binary<std::uint32_t>()};
    if (recipe.version > newest_generator_version) {
        return Error{ErrorCode::unsupported, "its heights come from generator version ", recipe.version,
                     ", and this build has up to ", newest_generator_version};
    }
    ELEVATION_TRY(validate(recipe));
    return recipe;
}

inline Status read_sites(const Contents& contents, std::string_view tag, Buffer<Site>& sites, Allocator allocator) {
    ByteReader in{contents.payload(tag)};
    const std::size_t count = in.rest().size() / site_bytes;
    ELEVATION_TRY(contents.require_length(tag, count * site_bytes));
    sites = Buffer<Site>{allocator};
    ELEVATION_TRY(sites.resize(count));
    for (Site& site : sites) {
        site = {{in.binary<std::int32_t>(), in.binary<std::int32_t>()}, in.binary<std::int32_t>()};
    }
    return {};
}

/// `number` stays as it is if the chunk is absent.
template <class Stored, class Field>
Status read_figure(const Contents& contents, std::string_view tag, Field& number) {
    if (contents.has(tag)) {
        ELEVATION_TRY(contents.require_length(tag, sizeof(Stored)));
        number = read_number<Stored>(contents.payload(tag).data());
    }
    return {};
}

inline Status read_place(const Contents& contents, Georeference& place, Allocator allocator) {
    if (!contents.has("GEOR")) {
        return {};
    }
    ByteReader in{contents.payload("GEOR")};
    ELEVATION_TRY(contents.require_length("GEOR", larger(in.rest().size(), place_bytes)));
    place = {in.binary<double>(), in.binary<double>(), in.binary<double>(), in.binary<double>(),
             Buffer<char>{allocator}};
    return place.system.assign(as_text(in.rest()));
}

inline Status read_map(std::span<const std::byte> chunks, const Limits& limits, Allocator allocator, Map& map) {
    Contents contents;
    ELEVATION_TRY(contents.index(chunks));
    ELEVATION_TRY(read_head(contents, map));
    ELEVATION_TRY(admit(limits, map.size.width, map.size.height, 0));
    const std::uint64_t recipes = (contents.has("SEED") ? 1U : 0U) + (contents.has("ASED") ? 1U : 0U);
    ELEVATION_TRY(admit_bytes(limits, chunks.size() + recipes * map.size.corners().area() * sizeof(float)));

    ELEVATION_TRY(for_each_plain_layer(
        map, [&](std::string_view tag, auto& layer) { return read_layer(contents, tag, map.size, layer, allocator); }));
    ELEVATION_TRY(read_sites(contents, "STRT", map.starts, allocator));
    ELEVATION_TRY(read_sites(contents, "EXPN", map.expansions, allocator));
    ELEVATION_TRY(read_place(contents, map.georeference, allocator));
    ELEVATION_TRY(read_figure<double>(contents, "ASPC", map.cell_aspect));
    ELEVATION_TRY(read_figure<float>(contents, "SEAL", map.sea_level));
    ELEVATION_TRY(require_sound(map));

    const auto read_seeded = [&](std::string_view tag, CornerLayer<float>& heights, std::string_view recipe_tag,
                                 std::optional<SmoothRecipe>& recipe) -> Status {
        if (!contents.has(recipe_tag)) {
            return read_layer(contents, tag, map.size, heights, allocator);
        }
        if (contents.has(tag)) {
            return Error{ErrorCode::corrupt, "it has both ", tag, " and ", recipe_tag, ", which stands in for it"};
        }
        ELEVATION_TRY(assign(recipe.emplace(), read_recipe(contents, recipe_tag)));
        ELEVATION_TRY(assign(heights, CornerLayer<float>::create(map.size.corners(), 0, allocator)));
        Workspace workspace{allocator};
        return generate_smooth(*recipe, heights, workspace);
    };
    ELEVATION_TRY(for_each_seeded_layer(map, read_seeded));

    map.unknown_chunks = Buffer<std::byte>{allocator};
    ELEVATION_TRY(map.unknown_chunks.reserve(contents.unknown_bytes()));
    return for_each_chunk(chunks, [&map](const Chunk& chunk) {
        return index_of(chunk.tag) < known_tags.size() ? Status{} : map.unknown_chunks.append(chunk.whole);
    });
}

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

inline void write_setting(ByteWriter& out, const Map& map) {
    if (const Georeference& place = map.georeference; !place.empty()) {
        open_chunk(out, "GEOR", place_bytes + place.system.size());
        for (const double figure : {place.west, place.south, place.step_x, place.step_y}) {
            out.binary(figure);
        }
        out.bytes(std::as_bytes(std::span<const char>{place.system}));
    }
    if (map.cell_aspect != 1) {
        open_chunk(out, "ASPC", sizeof(double));
        out.binary(map.cell_aspect);
    }
    if (map.sea_level) {
        open_chunk(out, "SEAL", sizeof(float));
        out.binary(*map.sea_level);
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
    std::uint64_t bytes = framing + map.smooth.cells().size_bytes() +
                          map.altitude.internal.smooth.cells().size_bytes() + map.unknown_chunks.size() +
                          map.georeference.system.size() + (map.starts.size() + map.expansions.size()) * site_bytes;
    static_cast<void>(for_each_plain_layer(map, [&bytes](std::string_view, const auto& layer) {
        bytes += layer.cells().size_bytes();
        return Status{};
    }));
    return bytes;
}

} // namespace elev
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Map> decode_elev(std::span<const std::byte> bytes, const ReadOptions& options,
                                      Allocator allocator) {
    std::span<const std::byte> chunks;
    ELEVATION_TRY(assign(chunks, detail::elev::open(bytes)));
    Map map;
    const Status status = detail::elev::read_map(chunks, options.limits, allocator, map);
    if (!status && status.error().code() == ErrorCode::invalid_argument) {
        return Error{ErrorCode::corrupt, status.error().message()};
    }
    ELEVATION_TRY(status);
    return map;
}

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
    elev::write_setting(out, map);
    out.bytes(map.unknown_chunks);
    out.binary(detail::Digest::of(out.written()));
    return out.finish();
}

} // namespace elevation
