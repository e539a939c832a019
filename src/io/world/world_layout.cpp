#include "world_layout.hpp"

#include <elevation/detail/base/digest.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/formats/elev_layout.hpp>

namespace elevation::detail::world_layout {
namespace {

constexpr std::uint32_t latest_version = 2;
constexpr std::uint32_t level_shift = 24; ///< An entry's level lies over its length.

constexpr std::size_t version_at = 8;
constexpr std::size_t pages_at = 12;
constexpr std::size_t commits_at = 16;
constexpr std::size_t directory_offset_at = 24;
constexpr std::size_t directory_checksum_at = 32;
constexpr std::size_t tier_height_at = 40;
constexpr std::size_t smooth_scale_at = 44;
constexpr std::size_t cell_size_at = 48;
constexpr std::size_t checksum_at = 56;

constexpr std::string_view place_signature = "PLAC";
constexpr std::uint32_t place_version = 1;
constexpr std::size_t place_fixed_bytes = 60; ///< All but the text of the system.

Status require_sound(const WorldPlace& place) {
    ELEVATION_TRY(require_positive("cell_aspect", place.cell_aspect));
    return elev::require_place(place.georeference);
}

bool is_sound_at(std::span<const std::byte> start, std::size_t at) {
    return start.size() >= at + header_bytes && is_signed_at(start, at) &&
           read_number<std::uint64_t>(&start[at + checksum_at]) == Digest::of(start.subspan(at, checksum_at));
}

/// The copy of the header that counts, or null.
const std::byte* latest_copy(std::span<const std::byte> start) {
    const std::byte* latest = nullptr;
    for (const std::size_t at : {std::size_t{0}, std::size_t{block}}) {
        if (is_sound_at(start, at) && (latest == nullptr || read_number<std::uint64_t>(&start[at + commits_at]) >
                                                                read_number<std::uint64_t>(latest + commits_at))) {
            latest = &start[at];
        }
    }
    return latest;
}

bool starts_a_block(std::uint64_t at) { return at >= data_start && at % block == 0; }

bool lies_within(std::uint64_t at, std::uint64_t bytes, std::uint64_t file_bytes) {
    return bytes == 0 || (at <= file_bytes && bytes <= file_bytes - at);
}

} // namespace

Result<Header> parse_header(std::span<const std::byte> start, std::uint64_t file_bytes) {
    const std::byte* const copy = latest_copy(start);
    if (copy == nullptr) {
        return Error{ErrorCode::corrupt,
                     has_signature(start) ? "both copies of its header are damaged" : "it is not a world file"};
    }
    const auto version = read_number<std::uint32_t>(copy + version_at);
    if (version == 0 || version > latest_version) {
        return Error{ErrorCode::unsupported, "it is a world of version ", version, ", and this build reads 1 to ",
                     latest_version};
    }
    const Header header{read_number<std::uint32_t>(copy + pages_at),
                        read_number<std::uint64_t>(copy + commits_at),
                        read_number<std::uint64_t>(copy + directory_offset_at),
                        read_number<std::uint64_t>(copy + directory_checksum_at),
                        {read_number<float>(copy + tier_height_at), read_number<float>(copy + smooth_scale_at),
                         read_number<double>(copy + cell_size_at)},
                        version};
    if (const Status scale = validate(header.scale); !scale) {
        return Error{ErrorCode::corrupt, "its header is unsound: ", scale.error().message()};
    }
    if (header.pages > most_pages) {
        return Error{ErrorCode::too_large, "it claims ", header.pages, " pages, over the limit of ", most_pages};
    }
    if (!starts_a_block(header.directory_at) || header.commits == UINT64_MAX) {
        return Error{ErrorCode::corrupt, "its header is unsound: commit ", header.commits,
                     " has its directory at byte ", header.directory_at};
    }
    if (!lies_within(header.directory_at, header.directory_bytes(), file_bytes)) {
        return Error{ErrorCode::corrupt, "it is cut short: it has ", file_bytes,
                     " bytes, and its directory is at byte ", header.directory_at};
    }
    return header;
}

std::array<std::byte, header_bytes> encode_header(const Header& header) {
    std::array<std::byte, header_bytes> bytes{};
    std::memcpy(bytes.data(), signature.data(), signature.size());
    write_number(&bytes[version_at], header.version);
    write_number(&bytes[pages_at], header.pages);
    write_number(&bytes[commits_at], header.commits);
    write_number(&bytes[directory_offset_at], header.directory_at);
    write_number(&bytes[directory_checksum_at], header.directory_checksum);
    write_number(&bytes[tier_height_at], header.scale.tier_height);
    write_number(&bytes[smooth_scale_at], header.scale.smooth_scale);
    write_number(&bytes[cell_size_at], header.scale.cell_size);
    write_number(&bytes[checksum_at], Digest::of({bytes.data(), checksum_at}));
    return bytes;
}

Status parse_directory(const Header& header, std::span<const std::byte> directory, std::uint64_t file_bytes,
                       Buffer<Entry>& entries) {
    std::span<const std::byte> copy = directory.first(directory.size() / 2);
    if (Digest::of(copy) != header.directory_checksum) {
        copy = directory.last(copy.size());
    }
    if (Digest::of(copy) != header.directory_checksum) {
        return Error{ErrorCode::corrupt, "both copies of its directory are damaged"};
    }
    entries.clear();
    ELEVATION_TRY(entries.reserve(header.pages));
    for (; copy.size() >= entry_bytes; copy = copy.subspan(entry_bytes)) {
        Entry entry{PageKey::from_bits(read_number<std::uint32_t>(copy.data())), read_number<std::uint32_t>(&copy[4]),
                    read_number<std::uint64_t>(&copy[8])};
        if (header.version > 1) {
            entry.level = static_cast<std::int32_t>(entry.bytes >> level_shift);
            entry.bytes &= (1U << level_shift) - 1;
        }
        if (entry.level == place_level
                ? entry.key != page_key(entry.key.map(), 0, 0)
                : entry.level > coarse_levels || first_page_over(entry.key, entry.level) != entry.key) {
            return page_error(ErrorCode::corrupt, entry.key, " cannot start a coarse page of level ", entry.level);
        }
        if (!entries.empty() && entry.rank() <= entries.back().rank()) {
            return page_error(ErrorCode::corrupt, entry.key, " is out of order in the directory");
        }
        if (entry.bytes > (header.version > 1 ? max_stored_bytes : max_page_bytes) || !starts_a_block(entry.at)) {
            return page_error(ErrorCode::corrupt, entry.key, " claims ", entry.bytes, " bytes at byte ", entry.at);
        }
        entry.bytes = lies_within(entry.at, entry.bytes, file_bytes) ? entry.bytes : 0;
        ELEVATION_TRY(entries.push_back(entry));
    }
    return {};
}

std::uint64_t encode_directory(std::span<const Entry> entries, std::span<std::byte> out) {
    const std::span<std::byte> copy = out.first(entries.size() * entry_bytes);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        write_number(&copy[i * entry_bytes], entries[i].key.bits());
        write_number(&copy[i * entry_bytes + 4], entries[i].bytes | static_cast<std::uint32_t>(entries[i].level)
                                                                        << level_shift);
        write_number(&copy[i * entry_bytes + 8], entries[i].at);
    }
    std::copy(copy.begin(), copy.end(), out.last(copy.size()).begin());
    return Digest::of(copy);
}

Result<WorldPlace> parse_place(PageKey key, std::span<const std::byte> record, Allocator allocator) {
    const Error damaged{ErrorCode::corrupt, "the place of map ", key.map(), " is damaged"};
    if (record.size() < place_fixed_bytes) {
        return damaged;
    }
    const std::span<const std::byte> summed = record.first(record.size() - sizeof(std::uint64_t));
    ByteReader in{summed};
    if (read_number<std::uint64_t>(&record[summed.size()]) != Digest::of(summed) ||
        as_text(in.bytes(4)) != place_signature) {
        return damaged;
    }
    if (const auto version = in.binary<std::uint32_t>(); version != place_version) {
        return Error{ErrorCode::unsupported,    "the place of map ", key.map(), " has version ", version,
                     ", and this build reads ", place_version};
    }
    const PageKey owner = PageKey::from_bits(in.binary<std::uint32_t>());
    WorldPlace place{
        {in.binary<double>(), in.binary<double>(), in.binary<double>(), in.binary<double>(), Buffer<char>{allocator}},
        in.binary<double>()};
    if (owner != key || !require_sound(place)) {
        return damaged;
    }
    ELEVATION_TRY(place.georeference.system.assign(as_text(in.rest())));
    return place;
}

Result<Buffer<std::byte>> encode_place(PageKey key, const WorldPlace& place, Allocator allocator) {
    const Georeference& at = place.georeference;
    ELEVATION_TRY(require_sound(place));
    ELEVATION_TRY(require_in_range("the length of georeference.system", static_cast<std::int64_t>(at.system.size()), 0,
                                   max_stored_bytes - place_fixed_bytes));
    ByteWriter out{allocator};
    out.text(place_signature);
    out.binary(place_version);
    out.binary(key.bits());
    for (const double figure : {at.west, at.south, at.step_x, at.step_y, place.cell_aspect}) {
        out.binary(figure);
    }
    out.bytes(std::as_bytes(std::span<const char>{at.system}));
    out.binary(Digest::of(out.written()));
    return out.finish();
}

Status find_free_space(const Header& header, std::span<const Entry> entries, Buffer<Extent>& gaps) {
    Buffer<Extent> used{gaps.allocator()};
    ELEVATION_TRY(used.reserve(entries.size() + 1));
    ELEVATION_TRY(used.push_back({header.directory_at, header.directory_bytes()}));
    for (const Entry& entry : entries) {
        ELEVATION_TRY(used.push_back({entry.at, entry.bytes}));
    }
    std::sort(used.begin(), used.end(), [](Extent a, Extent b) { return a.at < b.at; });
    gaps.clear();
    std::uint64_t end = data_start;
    for (const Extent extent : used) {
        if (extent.bytes == 0) {
            continue;
        }
        if (extent.at < end) {
            return Error{ErrorCode::corrupt, "its directory gives byte ", extent.at, " two uses"};
        }
        ELEVATION_TRY(extent.at == end ? Status{} : gaps.push_back({end, extent.at - end}));
        end = extent.at + round_up(extent.bytes, block);
    }
    return gaps.push_back({end, UINT64_MAX - end});
}

} // namespace elevation::detail::world_layout
