#include "archive_sectors.hpp"

#include <elevation/detail/base/bytes.hpp>

#include <zlib.h>

namespace elevation::detail {
namespace {

/// The fifth of the five columns of MPQ's pseudo-random table, which is the one that its cipher uses.
constexpr std::array<std::uint32_t, 256> cipher_table = [] {
    std::array<std::uint32_t, 256> table{};
    std::uint32_t state = 0x00100001;
    for (std::uint32_t& entry : table) {
        for (int half = 0; half < 10; ++half) {
            state = (state * 125 + 3) % 0x2AAAAB;
            entry = entry << 16U | (state & 0xFFFFU);
        }
    }
    return table;
}();

/// Decrypts the words of one block, in order.
class Cipher {
public:
    Cipher(bool encrypted, std::uint32_t key) : encrypted_(encrypted), key_(key) {}

    std::uint32_t next(const std::byte* stored) {
        const auto word = read_number<std::uint32_t>(stored);
        sum_ += cipher_table[key_ & 0xFFU];
        const std::uint32_t plain = word ^ (key_ + sum_);
        key_ = ((~key_ << 21U) + 0x11111111U) | key_ >> 11U;
        sum_ = plain + sum_ * 33 + 3;
        return encrypted_ ? plain : word;
    }

private:
    bool encrypted_;
    std::uint32_t key_;
    std::uint32_t sum_ = 0xEEEEEEEE;
};

bool holds(std::span<const std::byte> archive, std::uint32_t at, std::uint64_t length) {
    return at + length <= archive.size();
}

/// Whether the zlib stream after a sector's first byte has the right checksum, or lacks only that.
bool inflates(std::span<const std::byte> sector, std::uint32_t unpacked, Cipher cipher) {
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK) {
        return false;
    }
    std::array<std::byte, 4096> plain{};
    std::array<Bytef, 4096> discarded{};
    int outcome = Z_OK;
    const auto can_go_on = [&] { return (outcome == Z_OK || outcome == Z_BUF_ERROR) && stream.total_out <= unpacked; };
    for (std::size_t at = 0; at < sector.size() && can_go_on(); at += plain.size()) {
        const std::size_t count = smaller(plain.size(), sector.size() - at);
        std::memcpy(plain.data(), &sector[at], count);
        for (std::size_t word = 0; word + 4 <= count; word += 4) { // Bytes after the last word are not encrypted.
            write_number(&plain[word], cipher.next(&plain[word]));
        }
        const std::size_t skipped = at == 0 ? 1 : 0;
        stream.next_in = reinterpret_cast<Bytef*>(plain.data() + skipped);
        stream.avail_in = static_cast<uInt>(count - skipped);
        for (stream.avail_out = 0; stream.avail_out == 0 && can_go_on();) {
            stream.next_out = discarded.data();
            stream.avail_out = static_cast<uInt>(discarded.size());
            outcome = inflate(&stream, Z_NO_FLUSH);
        }
    }
    const bool is_whole = outcome == Z_STREAM_END || (can_go_on() && stream.total_out == unpacked);
    inflateEnd(&stream);
    return is_whole;
}

/// A sector that is no shorter than its contents is stored as it is.
bool is_sound_sector(std::span<const std::byte> archive, std::uint32_t at, std::uint32_t length, std::uint32_t unpacked,
                     Cipher cipher) {
    constexpr std::uint32_t zlib = 0x02;
    constexpr std::uint32_t pkware = 0x08;
    constexpr std::uint32_t bzip2 = 0x10;
    if (length >= unpacked) {
        return true;
    }
    if (length < 4 || !holds(archive, at, length)) {
        return false;
    }
    const std::uint32_t method = Cipher{cipher}.next(&archive[at]) & 0xFFU;
    return method == zlib ? inflates(archive.subspan(at, length), unpacked, cipher)
                          : method == pkware || method == bzip2;
}

/// Whether the table of sectors goes on past `entries` words to reach the file's end, as when the header's sector size
/// is too large. StormLib would then leave most of each sector unwritten, and not say so.
bool has_more_sectors(std::span<const std::byte> archive, const PackedMember& member, std::uint32_t entries) {
    Cipher table{member.key != 0, member.key - 1};
    const std::uint32_t table_bytes = table.next(&archive[member.at]);
    if (table_bytes >= member.packed_size || !holds(archive, member.at, table_bytes)) {
        return false;
    }
    for (std::uint32_t entry = 1; entry < table_bytes / 4; ++entry) {
        if (table.next(&archive[member.at + std::size_t{4} * entry]) == member.packed_size) {
            return entry >= entries;
        }
    }
    return false;
}

} // namespace

bool has_sound_sectors(std::span<const std::byte> archive, const PackedMember& member) {
    const bool encrypted = member.key != 0;
    if (member.sector_size == 0) {
        return !member.names_methods ||
               is_sound_sector(archive, member.at, member.packed_size, member.size, {encrypted, member.key});
    }
    const auto sectors = static_cast<std::uint32_t>(divide_up<std::uint64_t>(member.size, member.sector_size));
    const std::uint32_t entries = sectors + (member.has_checksums ? 2 : 1);
    if (!holds(archive, member.at, std::uint64_t{entries} * 4) || has_more_sectors(archive, member, entries)) {
        return false;
    }
    Cipher table{encrypted, member.key - 1};
    std::uint32_t start = table.next(&archive[member.at]);
    if (static_cast<std::int32_t>(start) > 0 && start % 4 != 0) {
        return false;
    }
    for (std::uint32_t sector = 0; sector + 1 < entries; ++sector) {
        const std::uint32_t end = table.next(&archive[member.at + std::size_t{4} * (sector + 1)]);
        const std::uint32_t at = member.at + start;
        const std::uint32_t length = end - start;
        start = end;
        if (sector == sectors) { // The checksums, which may be left out.
            return length == 0 || is_sound_sector(archive, at, length, 4 * sectors, {false, 0});
        }
        const std::uint32_t unpacked = smaller(member.sector_size, member.size - sector * member.sector_size);
        if (length > member.sector_size ||
            (member.names_methods &&
             !is_sound_sector(archive, at, length, unpacked, {encrypted, member.key + sector}))) {
            return false;
        }
    }
    return true;
}

} // namespace elevation::detail
