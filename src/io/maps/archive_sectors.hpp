#pragma once

#include <elevation/detail/base/std_api.hpp>

namespace elevation::detail {

/// Where and how an MPQ archive stores one compressed file.
struct PackedMember {
    std::uint32_t at = 0; ///< In the whole archive file. Offsets wrap at 32 bits, and map protectors rely on it.
    std::uint32_t size = 0;
    std::uint32_t packed_size = 0;
    std::uint32_t sector_size = 0; ///< 0 if the file is one unit, with no table of sectors.
    std::uint32_t key = 0;         ///< 0 if it is not encrypted.
    bool names_methods = false;    ///< Each packed sector begins with a byte that says how it is packed.
    bool has_checksums = false;
};

/// Whether StormLib can be trusted with the file. Version 9.22 writes past its buffer if the table of sectors is not
/// a whole number of words, and aborts on some methods of packing, so only those that maps use are let through.
/// It also takes zlib's errors for success, so each such sector is inflated here first.
[[nodiscard]] bool has_sound_sectors(std::span<const std::byte> archive, const PackedMember& member);

} // namespace elevation::detail
