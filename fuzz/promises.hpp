#pragma once

// What every reader promises of any input, beyond not crashing.

#include <elevation/formats/asc.hpp>
#include <elevation/formats/elev.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>

namespace elevation::fuzz {

inline void promise(bool kept, const char* what) {
    if (!kept) {
        std::fprintf(stderr, "broken promise: %s\n", what);
        std::abort();
    }
}

inline std::span<const std::byte> bytes_of(const std::uint8_t* data, std::size_t size) {
    return std::as_bytes(std::span{data, size});
}

inline std::string_view text_of(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline bool same_bytes(std::span<const std::byte> a, std::span<const std::byte> b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

/// Small limits, and options that the input's own hash picks: each has its default most of the time.
inline ReadOptions options_for(std::span<const std::byte> input) {
    std::uint64_t state = std::hash<std::string_view>{}(text_of(input));
    const auto sometimes = [&state](std::int32_t choices) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const auto roll = static_cast<std::int32_t>(state >> 40U);
        return roll % 6 == 0 ? roll / 6 % choices : 0;
    };
    return {.ramp_rule = static_cast<RampRule>(sometimes(4)),
            .dense_levels = sometimes(4) != 0,
            .encoding = static_cast<PixelEncoding>(sometimes(7)),
            .image_origin = static_cast<ImageOrigin>(sometimes(2)),
            .raw_size = sometimes(4) != 0 ? Size{2 + sometimes(4), 3} : Size{},
            .raw_sample = static_cast<RawSample>(sometimes(5)),
            .raw_byte_order = static_cast<ByteOrder>(sometimes(3)),
            .raw_north_first = sometimes(2) != 0,
            .decimal_mark = static_cast<DecimalMark>(sometimes(3)),
            .no_data = sometimes(2) != 0 ? std::optional{0.0} : std::nullopt,
            .cell_unit = static_cast<CellUnit>(sometimes(4)),
            .range = sometimes(2) != 0 ? std::optional{HeightRange{-5, 70}} : std::nullopt,
            .fill_gaps = sometimes(2) != 0,
            .square_cells = sometimes(2) != 0,
            .resample = sometimes(2) != 0 ? Size{7, 3} : Size{},
            .limits = {.max_side = 160, .max_bytes = 4U << 20U}};
}

inline void inspect(const Error& error) {
    const std::string_view message = error.message();
    promise(!message.empty() && message.find('\n') == std::string_view::npos, "an error is one line");
}

inline void inspect(const Result<Map>& map) {
    if (!map) {
        inspect(map.error());
        return;
    }
    const Result<Buffer<std::byte>> saved = encode_elev(*map);
    promise(static_cast<bool>(saved), "a map that was read can be saved");
    const Result<Map> loaded = decode_elev(*saved);
    promise(static_cast<bool>(loaded), "a saved map can be read");
    promise(same_bytes(*encode_elev(*loaded), *saved), "saving again changes nothing");
}

inline void inspect(Result<Heightmap> heightmap) {
    if (!heightmap) {
        inspect(heightmap.error());
        return;
    }
    constexpr std::size_t quick_to_print = 256;
    if (heightmap->heights.size().area() <= quick_to_print) {
        if (const Result<Buffer<std::byte>> text = encode_asc(heightmap->heights)) {
            const Result<Heightmap> again = decode_asc(*text);
            promise(again &&
                        same_bytes(std::as_bytes(again->heights.cells()), std::as_bytes(heightmap->heights.cells())),
                    "heights come back from .asc bit for bit");
        }
    }
    inspect(to_map(*std::move(heightmap)));
}

} // namespace elevation::fuzz
