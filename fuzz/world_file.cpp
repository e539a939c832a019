// The input is a header and then a directory or, after the letters PAGE, a pattern to fill a page and a coarse page
// with. The parts of a real file lie blocks apart and are sealed by checksums, so those are put right here for
// mutations to get further.

#include <elevation/detail/base/digest.hpp>
#include <elevation/detail/world/page_record.hpp>
#include <elevation/world/horizon.hpp>

#include "promises.hpp"
#include "world/world_layout.hpp"

#include <vector>

namespace {

using namespace elevation;
using namespace detail::world_layout;
using fuzz::promise;

void read_directory(Header header, std::span<const std::byte> bytes, std::uint64_t file_bytes) {
    header.pages = static_cast<std::uint32_t>(std::min<std::size_t>(header.pages, bytes.size() / entry_bytes));
    const std::span<const std::byte> copy = bytes.first(header.directory_bytes() / 2);
    std::vector<std::byte> directory(header.directory_bytes());
    std::copy_backward(copy.begin(), copy.end(), directory.end());
    header.directory_checksum = detail::Digest::of(copy);
    Buffer<Entry> entries;
    Buffer<Extent> gaps;
    Status status = parse_directory(header, directory, file_bytes, entries);
    status = status ? find_free_space(header, entries, gaps) : status;
    if (!status) {
        return fuzz::inspect(status.error());
    }
    for (const Entry& entry : entries) {
        promise(entry.level <= place_level && entry.bytes <= max_stored_bytes,
                "an entry has a table, and fits a window");
        promise(entry.bytes == 0 ||
                    (entry.at >= data_start && entry.at < file_bytes && entry.bytes <= file_bytes - entry.at),
                "a page lies within the file");
        for (const Extent gap : gaps) {
            promise(entry.bytes == 0 || gap.at >= entry.at + entry.bytes ||
                        (gap.at < entry.at && entry.at - gap.at >= gap.bytes),
                    "no page lies in free space");
        }
    }
}

void read_header(std::span<const std::byte> input) {
    if (const Result<Header> raw = parse_header(input, input.size()); !raw) {
        fuzz::inspect(raw.error());
    }
    if (input.size() < header_bytes) {
        return;
    }
    // The checksum's place gives the size of the file instead, and which copy this is.
    const auto claim = detail::read_number<std::uint64_t>(&input[56]);
    std::array<std::byte, data_start> start{};
    std::byte* const copy = &start[claim % 2 * block];
    std::memcpy(copy, "ELEVWRLD", 8);
    std::copy_n(&input[8], 48, copy + 8);
    detail::write_number(copy + 56, detail::Digest::of({copy, 56}));
    const Result<Header> header = parse_header(start, claim / 2);
    if (!header) {
        return fuzz::inspect(header.error());
    }
    promise(fuzz::same_bytes(encode_header(*header), {copy, header_bytes}), "a header is written as it was read");
    read_directory(*header, input.subspan(header_bytes), claim / 2);
}

/// The input stands for all that follows the key.
void read_place(std::span<const std::byte> input) {
    const Buffer<std::byte> sound = *encode_place({}, {{0, 0, 1, 1}}, {});
    std::vector<std::byte> record{sound.begin(), sound.begin() + 12};
    record.insert(record.end(), input.begin(), input.begin() + std::min<std::ptrdiff_t>(std::ssize(input), 4096));
    const std::uint64_t checksum = detail::Digest::of(record);
    record.resize(record.size() + sizeof checksum);
    detail::write_number(&record[record.size() - sizeof checksum], checksum);
    const Result<WorldPlace> place = parse_place({}, record, {});
    if (!place) {
        return fuzz::inspect(place.error());
    }
    promise(fuzz::same_bytes(*encode_place({}, *place, {}), record), "a place is written as it was read");
}

void fill_with(std::vector<std::byte>& record, std::span<const std::byte> pattern) {
    for (std::size_t at = 0; at < record.size(); at += pattern.size()) {
        std::memcpy(&record[at], pattern.data(), std::min(pattern.size(), record.size() - at));
    }
}

void seal(std::vector<std::byte>& record) {
    detail::write_number(&record[record.size() - 8], detail::page_checksum(record, best_backend()));
}

/// The coarse page of level 1 over page (0, 0), which `read_page` gives its world.
std::vector<std::byte>& coarse_bytes() {
    static std::vector<std::byte> record(detail::coarse_record::size);
    return record;
}

/// Fills that with the pattern too, whatever the page holds, and looks at both.
void look_from_afar(World& world, std::span<const std::byte> pattern, bool names_itself) {
    using namespace detail::coarse_record;
    static Horizon horizon = *Horizon::create({.distance = 30, .patch_quads = 8, .detail_distance = 16});
    std::vector<std::byte>& record = coarse_bytes();
    fill_with(record, pattern);
    if (names_itself) {
        detail::write_number(record.data(), magic);
        detail::write_number(&record[version_at], version);
        detail::write_number(&record[key_at], PageKey{}.bits());
        detail::write_number(&record[level_at], std::int32_t{1});
        detail::write_number(&record[tier_height_at], 1.0F);
        detail::write_number(&record[smooth_scale_at], 1.0F);
    }
    seal(record);
    horizon.clear();
    Workspace workspace;
    const Result<HorizonReport> report = horizon.stream(world, {64, 64}, workspace);
    promise(report->pending == 0, "no bytes keep a horizon waiting");
    if (!report->trouble) {
        fuzz::inspect(report->trouble.error());
    }
    std::vector<HorizonPatch> patches(horizon.max_patches());
    promise(horizon.select({}, patches).ok(), "max_patches is room enough");
    const Picked picked = horizon.pick({{40, 50, 9}, {3, 2, -1}});
    promise(picked.status && !is_missing(picked->point.z), "a hit is a point");
}

/// Loads a page of the input's bytes, over and over, and walks on it.
void read_page(std::span<const std::byte> input) {
    using namespace detail::page_record;
    static std::vector<std::byte> record;
    static World world =
        *World::create({.contains = [](void*, PageKey key) { return key == PageKey{}; },
                        .read = [](void*, PageKey) -> Result<std::span<const std::byte>> {
                            return std::span<const std::byte>{record};
                        },
                        .coarse = {.contains = [](void*, PageKey first,
                                                  std::int32_t level) { return first == PageKey{} && level == 1; },
                                   .read = [](void*, PageKey, std::int32_t) -> Result<std::span<const std::byte>> {
                                       return std::span<const std::byte>{coarse_bytes()};
                                   }}},
                       {.load_distance = 0, .paint = true, .unbuildable = true});
    const auto choices = detail::read_number<std::uint8_t>(&input[4]);
    const std::span<const std::byte> pattern = input.subspan(6);
    const std::uint32_t layer_bits = detail::read_number<std::uint8_t>(&input[5]) % 64U;
    record.resize(size_with(layer_bits ^ (choices & 1U)) - ((choices & 4U) != 0 ? 256 * (choices >> 3U) : 0));
    fill_with(record, pattern);
    detail::write_number(record.data(), magic);
    if ((choices & 8U) == 0) {
        detail::write_number(&record[version_at], version_with(layer_bits));
        detail::write_number(&record[key_at], PageKey{}.bits());
        detail::write_number(&record[layers_at], layer_bits);
    }
    seal(record);

    const Point2 centre{3.3, 127.1};
    const Result<StreamReport> report = world.stream({&centre, 1});
    if (!report->trouble) {
        fuzz::inspect(report->trouble.error());
    }
    Workspace workspace;
    promise(world.height_at(centre).footing != Footing::off_map, "a page that exists is not off the world");
    promise(static_cast<bool>(world.pick({{-5, 140, 300}, {1, -1, -3}}, workspace).status), "a sound ray is no error");
    promise(world.can_step({3, 3}, {4, 4}) == world.can_step({4, 4}, {3, 3}), "a step goes both ways");
    look_from_afar(world, pattern, (choices & 2U) == 0);
    promise(static_cast<bool>(world.stream({})), "a page unloads");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    read_header(input);
    read_place(input);
    if (const Result<std::uint32_t> raw = detail::inspect_page({}, input); !raw) {
        fuzz::inspect(raw.error());
    }
    // A page takes a thousand times as long as a directory, so only some inputs get one.
    if (size >= 24 && detail::read_number<std::uint32_t>(input.data()) == detail::page_record::magic &&
        detail::Digest::of(input) % 64 == 0) {
        read_page(input);
    }
    return 0;
}
