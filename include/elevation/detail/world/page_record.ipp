#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/digest.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/world/checksum_job.hpp>
#include <elevation/detail/world/page_record.hpp>
#include <elevation/surface/paint.hpp>
#include <elevation/world/storage.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/world/checksum_kernel.hpp>
#endif

namespace elevation::detail {
inline namespace ELEVATION_ISA {
namespace page_bytes {

/// Whether some byte differs from `blank`, which repeats.
inline bool any_set(const std::byte* bytes, std::size_t count, std::uint64_t blank = 0) {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < count; at += 8) {
        bits |= read_number<std::uint64_t>(bytes + at) ^ blank;
    }
    return bits != 0;
}

/// Copies a square of cells between a record and memory, either way.
inline void copy_square(LayerKind kind, const std::byte* from, std::ptrdiff_t from_stride, std::byte* to,
                        std::ptrdiff_t to_stride) {
    const std::int32_t side = page_side + (kind == LayerKind::heights ? 1 : 0);
    const std::size_t bytes = static_cast<std::size_t>(side) * cell_bytes(kind);
    for (std::int32_t y = 0; y < side; ++y) {
        std::byte* const row = to + y * to_stride;
        std::memcpy(row, from + y * from_stride, bytes);
        for (std::size_t at = 0; std::endian::native == std::endian::big && cell_bytes(kind) == 4 && at < bytes;
             at += 4) {
            std::reverse(row + at, row + at + 4);
        }
    }
}

inline std::ptrdiff_t stored_stride(LayerKind kind) {
    return (page_side + (kind == LayerKind::heights ? 1 : 0)) * static_cast<std::ptrdiff_t>(cell_bytes(kind));
}

/// Byte `y` of a chunk's little-endian mask is its row `y`, so a byte of the record stands for eight tiles in a row.
inline std::size_t hole_byte(std::int32_t x, std::int32_t y) {
    const std::int32_t chunk = y / chunk_side * (page_side / chunk_side) + x / chunk_side;
    return page_record::holes_at + static_cast<std::size_t>(8 * chunk + y % chunk_side);
}

inline std::uint64_t spread_bits(std::byte bits) {
    const std::uint64_t picked = (static_cast<std::uint64_t>(bits) * 0x0101010101010101U) & 0x8040201008040201U;
    return ((picked + 0x7F7F7F7F7F7F7F7FU) >> 7U) & 0x0101010101010101U;
}

/// Each byte is 0 or 1.
inline std::byte gather_bits(std::uint64_t bytes) { return static_cast<std::byte>(bytes * 0x0102040810204080U >> 56U); }

} // namespace page_bytes
} // namespace ELEVATION_ISA

ELEVATION_API std::uint64_t page_checksum(std::span<const std::byte> record, Backend backend) {
    std::array<std::uint32_t, PageChecksumJob::lane_count> sums{};
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
        sums[lane] = static_cast<std::uint32_t>(lane + 1);
    }
    // The kernel reads words in the CPU's own order.
    dispatch(std::endian::native == std::endian::little ? backend : Backend::scalar,
             PageChecksumJob{record.data(), record.size() / PageChecksumJob::stripe, sums.data()});
    std::array<std::byte, PageChecksumJob::stripe> bytes{};
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
        write_number(bytes.data() + 4 * lane, sums[lane]);
    }
    return Digest::of(bytes);
}

ELEVATION_API Result<std::uint32_t> inspect_page(PageKey key, std::span<const std::byte> record) {
    using namespace page_record;
    if (record.size() % PageChecksumJob::stripe != checksum_bytes || record.size() < PageChecksumJob::stripe) {
        return page_error(ErrorCode::corrupt, key, " is damaged: no page has ", record.size(), " bytes");
    }
    const auto word = [record](std::size_t at) { return read_number<std::uint32_t>(record.data() + at); };
    if (word(0) != magic ||
        read_number<std::uint64_t>(record.last(checksum_bytes).data()) != page_checksum(record, best_backend())) {
        return page_error(ErrorCode::corrupt, key, " is damaged: its checksum is wrong");
    }
    if (word(version_at) == 0 || word(version_at) > 2) {
        return page_error(ErrorCode::unsupported, key, " has version ", word(version_at),
                          ", and this build reads 1 and 2");
    }
    if (const PageKey found = PageKey::from_bits(word(key_at)); found != key) {
        return page_error(ErrorCode::corrupt, key, " is damaged: it holds the bytes of page ",
                          Tile{found.x(), found.y()}, " of map ", found.map());
    }
    const std::uint32_t layer_bits = word(layers_at);
    if (layer_bits >> optional_kinds.size() != 0 || version_with(layer_bits) > word(version_at) ||
        record.size() != size_with(layer_bits)) {
        return page_error(ErrorCode::corrupt, key, " is damaged: its layers do not fit its ", record.size(), " bytes");
    }
    std::uint32_t kinds = bit_of(LayerKind::heights) | bit_of(LayerKind::centres);
    kinds |= page_bytes::any_set(record.data() + holes_at, tiles / 8) ? bit_of(LayerKind::holes) : 0;
    for (std::size_t i = 0; i < optional_kinds.size(); ++i) {
        kinds |= (layer_bits >> i & 1U) != 0 ? bit_of(optional_kinds[i]) : 0;
    }
    return kinds;
}

ELEVATION_API void decode_page(PageKey key, std::span<const std::byte> record, std::uint32_t kinds,
                               const LayerViews& out) {
    using namespace page_record;
    const Rect page = key.tiles();
    const auto decode = [&](LayerKind kind, std::size_t at) {
        const LayerView& layer = out[index_of(kind)];
        page_bytes::copy_square(kind, record.data() + at, page_bytes::stored_stride(kind), layer.at(page.x0, page.y0),
                                layer.stride);
    };
    decode(LayerKind::centres, centres_at);
    decode(LayerKind::heights, corners_at);
    std::size_t at = tiers_at;
    for (const LayerKind kind : optional_kinds) {
        if ((kinds & bit_of(kind)) != 0 && !out[index_of(kind)].cells.empty()) {
            decode(kind, at);
        }
        at += (kinds & bit_of(kind)) != 0 ? tiles * cell_bytes(kind) : 0;
    }
    for (std::int32_t y = 0; (kinds & bit_of(LayerKind::holes)) != 0 && y < page_side; ++y) {
        std::byte* const row = out[index_of(LayerKind::holes)].at(page.x0, page.y0 + y);
        for (std::int32_t x = 0; x < page_side; x += chunk_side) {
            write_number(row + x, page_bytes::spread_bits(record[page_bytes::hole_byte(x, y)]));
        }
    }
}

ELEVATION_API void decode_corners(PageKey key, std::span<const std::byte> record, const LayerView& out) {
    const ConstLayerView stored{LayerKind::heights, cells_of(LayerKind::heights, key.tiles()),
                                &record[page_record::corners_at], page_bytes::stored_stride(LayerKind::heights)};
    for (std::int32_t y = out.cells.y0; y < out.cells.y1; ++y) {
        for (std::int32_t x = out.cells.x0; x < out.cells.x1; ++x) {
            const auto bits = read_number<std::uint32_t>(stored.at(x, y));
            std::memcpy(out.at(x, y), &bits, sizeof bits);
        }
    }
}

ELEVATION_API std::span<const std::byte> encode_page(PageKey key, const LayerViews& layers, std::uint32_t kinds,
                                                     std::span<std::byte> out) {
    using namespace page_record;
    const Rect page = key.tiles();
    const auto encode = [&](LayerKind kind, std::size_t at) {
        const LayerView& layer = layers[index_of(kind)];
        page_bytes::copy_square(kind, layer.at(page.x0, page.y0), layer.stride, out.data() + at,
                                page_bytes::stored_stride(kind));
    };
    std::memset(out.data(), 0, centres_at);
    std::memset(out.data() + corners_end, 0, tiers_at - corners_end);
    for (std::int32_t y = 0; (kinds & bit_of(LayerKind::holes)) != 0 && y < page_side; ++y) {
        const std::byte* const row = layers[index_of(LayerKind::holes)].at(page.x0, page.y0 + y);
        for (std::int32_t x = 0; x < page_side; x += chunk_side) {
            out[page_bytes::hole_byte(x, y)] = page_bytes::gather_bits(read_number<std::uint64_t>(row + x));
        }
    }
    encode(LayerKind::centres, centres_at);
    encode(LayerKind::heights, corners_at);
    std::uint32_t layer_bits = 0;
    std::size_t end = tiers_at;
    for (std::size_t i = 0; i < optional_kinds.size(); ++i) {
        if ((kinds & bit_of(optional_kinds[i])) == 0) {
            continue;
        }
        encode(optional_kinds[i], end);
        const std::size_t bytes = tiles * cell_bytes(optional_kinds[i]);
        const Paint unpainted;
        const std::uint64_t blank = optional_kinds[i] == LayerKind::paint
                                        ? read_number<std::uint64_t>(reinterpret_cast<const std::byte*>(&unpainted))
                                        : 0;
        if (page_bytes::any_set(out.data() + end, bytes, blank)) {
            layer_bits |= 1U << i;
            end += bytes;
        }
    }
    write_number(out.data(), magic);
    write_number(out.data() + version_at, version_with(layer_bits));
    write_number(out.data() + key_at, key.bits());
    write_number(out.data() + layers_at, layer_bits);
    const std::span<const std::byte> record = out.first(end + checksum_bytes);
    write_number(out.data() + end, page_checksum(record, best_backend()));
    return record;
}

} // namespace elevation::detail

namespace elevation {

static_assert(max_page_bytes == detail::page_record::size_with(7) &&
              max_stored_bytes == detail::page_record::size_with(63));

ELEVATION_API Status validate(const WorldScale& scale) {
    ELEVATION_TRY(detail::require_positive("tier_height", scale.tier_height));
    ELEVATION_TRY(detail::require_positive("smooth_scale", scale.smooth_scale));
    return detail::require_between("cell_size", scale.cell_size, 0, 1e30);
}

ELEVATION_API Status validate_page(const PageStorage& storage, PageKey key) {
    if (storage.read == nullptr) {
        return Error{ErrorCode::invalid_argument, "storage.read is null"};
    }
    const Result<std::span<const std::byte>> bytes = storage.read(storage.context, key);
    ELEVATION_TRY(bytes);
    ELEVATION_TRY(detail::inspect_page(key, *bytes));
    return {};
}

} // namespace elevation
