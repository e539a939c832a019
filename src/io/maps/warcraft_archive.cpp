#include "warcraft_archive.hpp"

#include <elevation/detail/formats/byte_reader.hpp>

#include "archive_sectors.hpp"
#include "system/file_system.hpp"
#include "warcraft_parts.hpp"

#include <memory>

#include <StormLib.h>

namespace elevation::detail {
namespace {

using Handle = std::unique_ptr<void, bool(WINAPI*)(HANDLE)>;

/// The fields of an archive's header that map protectors falsify, because the game takes them modulo something or never
/// reads as far as they claim.
struct HonestHeader {
    std::size_t at = 0;
    std::uint8_t sector_shift = 0;
    std::uint32_t blocks = 0;

    void write_into(std::span<std::byte> archive) const {
        write_number(&archive[at + 14], sector_shift);
        write_number(&archive[at + 28], blocks);
    }
};

/// StormLib allocates whatever the header claims, so its claims are tested first.
Result<HonestHeader> read_header(std::span<const std::byte> bytes, const Limits& limits) {
    constexpr std::size_t alignment = 512;
    constexpr std::uint64_t entry_bytes = 16;
    for (std::size_t at = 0; at < bytes.size(); at += alignment) {
        ByteReader in{bytes.subspan(at)};
        if (as_text(in.bytes(4)) != "MPQ\x1A" || in.binary<std::uint32_t>() < MPQ_HEADER_SIZE_V1) {
            continue;
        }
        const std::uint64_t length = in.binary<std::uint32_t>();
        in.bytes(2); // The version, which the game ignores.
        const auto sector_shift = static_cast<std::uint8_t>(in.binary<std::uint8_t>() % 32);
        in.bytes(1);
        const std::uint64_t hashes_at = in.binary<std::uint32_t>();
        const std::uint64_t blocks_at = in.binary<std::uint32_t>();
        constexpr std::uint32_t count_mask = 0x0FFFFFFF;
        const std::uint64_t hashes = in.binary<std::uint32_t>() & count_mask;
        const std::uint64_t blocks = in.binary<std::uint32_t>() & count_mask;
        if (in.overran() || sector_shift > 22 || hashes == 0 ||
            hashes > larger<std::uint64_t>(bytes.size() / entry_bytes, HASH_TABLE_SIZE_MAX)) {
            return Error{ErrorCode::corrupt,
                         "the archive is truncated or damaged: its header claims ",
                         hashes,
                         " entries and sectors of 2^",
                         sector_shift + 9,
                         " bytes"};
        }
        // StormLib passes over a table's missing end. Map protectors garble the length, so it counts only if it fits
        // the tables. No archive has more blocks than hashes, so with such a claim it has to fit some true count.
        const std::uint64_t true_blocks =
            blocks <= hashes ? blocks : smaller((length - smaller(length, blocks_at)) / entry_bytes, hashes);
        if (length > bytes.size() - at &&
            length == larger(hashes_at + entry_bytes * hashes, blocks_at + entry_bytes * true_blocks)) {
            return Error{ErrorCode::corrupt,
                         "the archive is truncated or damaged: it has ",
                         bytes.size() - at,
                         " of its ",
                         length,
                         " bytes"};
        }
        // Offsets wrap at 32 bits, which puts a table before the header.
        const std::uint64_t table_at = smaller<std::uint64_t>((at + blocks_at) & UINT32_MAX, bytes.size());
        const std::uint64_t present = smaller(blocks, (bytes.size() - table_at) / entry_bytes);
        ELEVATION_TRY(admit_bytes(limits, bytes.size() + (std::uint64_t{512} << sector_shift) +
                                              larger(hashes, present) * (sizeof(TMPQHash) + sizeof(TFileEntry))));
        return HonestHeader{at, sector_shift, static_cast<std::uint32_t>(present)};
    }
    return Error{ErrorCode::corrupt, "it holds no MPQ archive, as a Warcraft III map does"};
}

template <class T>
bool ask(HANDLE about, SFileInfoClass fact, T& answer) {
    return SFileGetFileInfo(about, fact, &answer, sizeof answer, nullptr);
}

bool can_unpack(std::span<const std::byte> whole, HANDLE archive, HANDLE file, DWORD flags, DWORD packed_size) {
    const DWORD size = SFileGetFileSize(file, nullptr);
    if (size == 0 || (flags & MPQ_FILE_COMPRESS_MASK) == 0) {
        return true;
    }
    ULONGLONG header_at = 0;
    ULONGLONG file_at = 0;
    DWORD sector_size = 0;
    DWORD key = 0;
    if (!ask(archive, SFileMpqHeaderOffset, header_at) || !ask(archive, SFileMpqSectorSize, sector_size) ||
        !ask(file, SFileInfoByteOffset, file_at) || !ask(file, SFileInfoEncryptionKey, key)) {
        return false;
    }
    return ((flags & MPQ_FILE_ENCRYPTED) != 0) == (key != 0) &&
           has_sound_sectors(whole, {.at = static_cast<std::uint32_t>(header_at + file_at),
                                     .size = size,
                                     .packed_size = packed_size,
                                     .sector_size = (flags & MPQ_FILE_SINGLE_UNIT) != 0 ? 0 : sector_size,
                                     .key = key,
                                     .names_methods = (flags & MPQ_FILE_COMPRESS) != 0,
                                     .has_checksums = (flags & MPQ_FILE_SECTOR_CRC) != 0});
}

/// Leaves `bytes` empty if the archive has no such file. Memory grows with what arrives, not with what is claimed.
Status read_member(std::span<const std::byte> whole, HANDLE archive, const char* name, const Limits& limits,
                   Buffer<std::byte>& bytes) {
    if (!SFileHasFile(archive, name)) {
        return {};
    }
    const Error damaged{ErrorCode::corrupt, "the archive is truncated or damaged: its ", name, " cannot be unpacked"};
    HANDLE opened = nullptr;
    if (!SFileOpenFileEx(archive, name, SFILE_OPEN_FROM_MPQ, &opened)) {
        return damaged;
    }
    const Handle member{opened, SFileCloseFile};
    // StormLib takes a patch's size from its data, past the test below. No map holds one.
    DWORD flags = 0;
    DWORD packed_size = 0;
    if (!ask(opened, SFileInfoFlags, flags) || (flags & MPQ_FILE_PATCH_FILE) != 0 ||
        !ask(opened, SFileInfoCompressedSize, packed_size) || !can_unpack(whole, archive, opened, flags, packed_size)) {
        return damaged;
    }
    const std::size_t size = SFileGetFileSize(opened, nullptr);
    ELEVATION_TRY(naming(
        name, admit_bytes(limits, larger<std::uint64_t>(size, (flags & MPQ_FILE_SINGLE_UNIT) != 0 ? packed_size : 0))));
    return read_to_end(0, limits, bytes, [&](std::span<std::byte> into) -> Result<std::size_t> {
        const auto wanted = static_cast<DWORD>(smaller(into.size(), size - bytes.size()));
        DWORD count = 0;
        if (wanted != 0 && (!SFileReadFile(opened, into.data(), wanted, &count, nullptr) || count != wanted)) {
            return damaged;
        }
        return std::size_t{count};
    });
}

} // namespace

Result<Map> decode_warcraft_archive(std::span<const std::byte> bytes, const ReadOptions& options, Allocator allocator) {
    const Result<HonestHeader> header = read_header(bytes, options.limits);
    ELEVATION_TRY(header);
    // StormLib reads only by name, and takes parts of a name, such as "http:" or "*", as instructions.
    ScratchFile copy;
    {
        Buffer<std::byte> honest{allocator};
        ELEVATION_TRY(honest.assign(bytes));
        header->write_into(honest);
        ELEVATION_TRY(copy.create(honest));
    }
    constexpr DWORD flags = MPQ_OPEN_READ_ONLY | MPQ_OPEN_FORCE_MPQ_V1 | MPQ_OPEN_NO_LISTFILE | MPQ_OPEN_NO_ATTRIBUTES |
                            MPQ_OPEN_CHECK_SECTOR_CRC;
    HANDLE opened = nullptr;
    if (!SFileOpenArchive(copy.path().string<TCHAR>().c_str(), 0, flags, &opened)) {
        return Error{ErrorCode::corrupt, "the archive is truncated or damaged: its tables cannot be read"};
    }
    const Handle archive{opened, SFileCloseArchive};
    Buffer<std::byte> w3e{allocator};
    ELEVATION_TRY(read_member(bytes, opened, "war3map.w3e", options.limits, w3e));
    if (w3e.empty()) {
        return Error{ErrorCode::corrupt, "the archive has no war3map.w3e: it is damaged, or not a Warcraft III map"};
    }
    const auto fetch = [&](const char* extension, Buffer<std::byte>& part) {
        return read_member(bytes, opened, (std::string{"war3map"} + extension).c_str(), options.limits, part);
    };
    return decode_with_parts(w3e, fetch, options, allocator);
}

} // namespace elevation::detail
