#include "world_store.hpp"

#include "system/file_system.hpp"

#include <algorithm>

namespace elevation::detail {
namespace {

using world_layout::block;
using world_layout::Entry;
using world_layout::Header;

constexpr std::uint64_t window_stride = 32 * LockedFile::granularity;
constexpr std::size_t window_bytes = window_stride + max_stored_bytes;

} // namespace

WorldStore::WorldStore(std::string_view path, Allocator allocator)
    : path_(path), entries_(allocator), free_(allocator), windows_(allocator) {
    for (PageTable& keys : tables_) {
        keys = PageTable{allocator};
    }
}

WorldStore::~WorldStore() {
    for (const Window& window : windows_) {
        LockedFile::unmap(window.bytes);
    }
}

Status WorldStore::reserve_windows(const WorldFileOptions& options) {
    return windows_.resize(clamped<std::size_t>(options.mapped_bytes / window_bytes, 1, 4096));
}

Status WorldStore::create(const WorldScale& scale, const WorldFileOptions& options) {
    const auto make = [&]() -> Status {
        ELEVATION_TRY(validate(scale));
        if (options.access != FileAccess::write) {
            return Error{ErrorCode::invalid_argument, "access is read, and creating a file writes it"};
        }
        header_ = {.directory_checksum = world_layout::encode_directory({}, {}), .scale = scale};
        ELEVATION_TRY(reserve_windows(options));
        ELEVATION_TRY(free_.find(header_, {}));
        ELEVATION_TRY(file_.open(path_, LockedFile::Mode::create));
        ELEVATION_TRY(publish(header_));
        return is_draft_ ? Status{} : file_.keep(path_);
    };
    writable_ = true;
    is_draft_ = options.appears_at_commit;
    return naming(path_, make());
}

Status WorldStore::open(const WorldFileOptions& options) {
    writable_ = options.access == FileAccess::write;
    ELEVATION_TRY(naming(path_, reserve_windows(options)));
    ELEVATION_TRY(naming(path_, file_.open(path_, writable_ ? LockedFile::Mode::write : LockedFile::Mode::read)));
    return naming(path_, load_directory());
}

Status WorldStore::load_directory() {
    std::array<std::byte, world_layout::data_start> start{};
    const std::span<std::byte> present{start.data(),
                                       static_cast<std::size_t>(smaller<std::uint64_t>(start.size(), file_.size()))};
    ELEVATION_TRY(file_.read(0, present));
    ELEVATION_TRY(assign(header_, world_layout::parse_header(present, file_.size())));
    Buffer<std::byte> directory{allocator()};
    ELEVATION_TRY(directory.resize(header_.directory_bytes()));
    ELEVATION_TRY(file_.read(header_.directory_at, directory));
    ELEVATION_TRY(world_layout::parse_directory(header_, directory, file_.size(), entries_));
    ELEVATION_TRY(free_.find(header_, entries_));
    for (const Entry& entry : entries_) {
        ELEVATION_TRY(table(entry.level).reserve(++counts_[static_cast<std::size_t>(entry.level)]));
    }
    index_entries();

    // A stale copy of the header would point at blocks that this writer is about to use again.
    const std::array<std::byte, world_layout::header_bytes> sound = world_layout::encode_header(header_);
    for (const std::size_t at : {std::size_t{0}, std::size_t{block}}) {
        if (writable_ && !std::equal(sound.begin(), sound.end(), &start[at])) {
            ELEVATION_TRY(file_.flush());
            ELEVATION_TRY(file_.write(at, sound));
        }
    }
    return {};
}

void WorldStore::index_entries() {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        table(entries_[i].level).set(entries_[i].key, static_cast<std::uint32_t>(i));
    }
}

Result<std::span<const std::byte>> WorldStore::mapped(std::uint64_t at, std::size_t bytes) {
    const std::uint64_t start = at - at % window_stride;
    const auto offset = static_cast<std::size_t>(at - start);
    Window* window = std::find_if(windows_.begin(), windows_.end(),
                                  [start](const Window& open) { return open.at == start && !open.bytes.empty(); });
    if (window == windows_.end()) {
        window = std::min_element(windows_.begin(), windows_.end(),
                                  [](const Window& a, const Window& b) { return a.last_use < b.last_use; });
    }
    if (window->at != start || window->bytes.size() < offset + bytes) {
        LockedFile::unmap(window->bytes);
        *window = {start};
        const auto length = static_cast<std::size_t>(smaller<std::uint64_t>(window_bytes, file_.size() - start));
        ELEVATION_TRY(assign(window->bytes, file_.map(start, length)));
    }
    window->last_use = ++reads_;
    return window->bytes.subspan(offset, bytes);
}

Result<std::span<const std::byte>> WorldStore::read(PageKey key, std::int32_t level) {
    const std::uint32_t index = find(key, level);
    if (index == PageTable::absent) {
        return page_error(ErrorCode::not_found, key, " does not exist").within(path_);
    }
    if (entries_[index].bytes == 0) {
        return page_error(ErrorCode::corrupt, key, " is damaged: the file was cut short before its end").within(path_);
    }
    return naming(path_, mapped(entries_[index].at, entries_[index].bytes));
}

Status WorldStore::require_sure() const {
    if (unsure_) {
        return Error{ErrorCode::io, "the disk failed during a commit: open the file again before writing to it"};
    }
    return {};
}

Status WorldStore::write(PageKey key, std::int32_t level, std::span<const std::byte> bytes) {
    return naming(path_, store_page(key, level, bytes));
}

Status WorldStore::store_page(PageKey key, std::int32_t level, std::span<const std::byte> bytes) {
    ELEVATION_TRY(require_sure());
    if (bytes.empty() || bytes.size() > max_stored_bytes) {
        return page_error(ErrorCode::invalid_argument, key, " cannot have ", bytes.size(), " bytes");
    }
    if (level < 0 || level > coarse_levels || world_layout::first_page_over(key, level) != key) {
        return page_error(ErrorCode::invalid_argument, key, " cannot start a coarse page of level ", level);
    }
    return store_record(key, level, bytes);
}

Status WorldStore::store_record(PageKey key, std::int32_t level, std::span<const std::byte> bytes) {
    const std::uint32_t index = table(level).find(key);
    if (index == PageTable::absent && entries_.size() == world_layout::most_pages) {
        return Error{ErrorCode::too_large, "it has ", entries_.size(), " pages, which is the limit"};
    }
    const std::uint64_t at = free_.first_fit(round_up<std::uint64_t>(bytes.size(), block));
    ELEVATION_TRY(file_.write(at, bytes));
    if (index == PageTable::absent) {
        ELEVATION_TRY(free_.reserve(entries_.size() + 1));
        std::size_t& count = counts_[static_cast<std::size_t>(level)];
        ELEVATION_TRY(table(level).reserve(count + 1));
        ELEVATION_TRY(entries_.push_back({.key = key, .level = level}));
        table(level).set(key, static_cast<std::uint32_t>(entries_.size() - 1));
        ++count;
    }
    place(entries_[table(level).find(key)], static_cast<std::uint32_t>(bytes.size()), at);
    if (level == 0) {
        remove_coarse_pages_over(key);
    }
    changed_ = true;
    return {};
}

void WorldStore::place(Entry& entry, std::uint32_t bytes, std::uint64_t at) {
    const auto room = static_cast<std::uint32_t>(round_up<std::uint64_t>(bytes, block));
    free_.take({at, room});
    free_.release({entry.at, entry.room});
    entry = {entry.key, bytes, at, room, entry.level};
}

Status WorldStore::erase(PageKey key, std::int32_t level) {
    ELEVATION_TRY(naming(path_, require_sure()));
    const std::uint32_t index = find(key, level);
    if (index == PageTable::absent) {
        return page_error(ErrorCode::not_found, key, " does not exist").within(path_);
    }
    remove(index);
    if (level == 0) {
        remove_coarse_pages_over(key);
    }
    changed_ = true;
    return {};
}

Result<WorldPlace> WorldStore::read_place(PageKey key, Allocator allocator) {
    const std::uint32_t index = table(world_layout::place_level).find(key);
    if (index == PageTable::absent) {
        return WorldPlace{};
    }
    // Not through a window, which would end the life of the page that was read last.
    Buffer<std::byte> record{allocator};
    ELEVATION_TRY(record.resize(entries_[index].bytes));
    ELEVATION_TRY(naming(path_, file_.read(entries_[index].at, record)));
    return naming(path_, world_layout::parse_place(key, record, allocator));
}

Status WorldStore::write_place(PageKey key, const WorldPlace& place) {
    const auto store = [&]() -> Status {
        if (!writable_) {
            return Error{ErrorCode::unsupported, "it is open only for reading"};
        }
        ELEVATION_TRY(require_sure());
        if (!place.georeference.empty()) {
            Buffer<std::byte> record;
            ELEVATION_TRY(assign(record, world_layout::encode_place(key, place, allocator())));
            return store_record(key, world_layout::place_level, record);
        }
        if (const std::uint32_t index = table(world_layout::place_level).find(key); index != PageTable::absent) {
            remove(index);
            changed_ = true;
        }
        return {};
    };
    return naming(path_, store());
}

void WorldStore::remove(std::uint32_t index) {
    const Entry gone = std::exchange(entries_[index], entries_.back());
    free_.release({gone.at, gone.room});
    table(entries_[index].level).set(entries_[index].key, index);
    table(gone.level).erase(gone.key);
    --counts_[static_cast<std::size_t>(gone.level)];
    entries_.pop_back();
}

void WorldStore::remove_coarse_pages_over(PageKey key) {
    for (std::int32_t level = 1; level <= coarse_levels; ++level) {
        if (const std::uint32_t index = find(world_layout::first_page_over(key, level), level);
            index != PageTable::absent) {
            remove(index);
        }
    }
}

Status WorldStore::commit() { return naming(path_, store_commit()); }

Status WorldStore::store_commit() {
    ELEVATION_TRY(require_sure());
    ELEVATION_TRY(changed_ ? write_directory(0) : Status{});
    ELEVATION_TRY(is_draft_ ? file_.keep(path_) : Status{});
    is_draft_ = false;
    return {};
}

Status WorldStore::write_directory(std::uint64_t from) {
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) { return a.rank() < b.rank(); });
    index_entries();

    Header next{static_cast<std::uint32_t>(entries_.size()), header_.commits + 1, 0, 0, header_.scale};
    // A file stays open to the first release for as long as that could keep it right.
    const bool has_grown = std::any_of(entries_.begin(), entries_.end(), [](const Entry& entry) {
        return entry.level != 0 || entry.bytes > max_page_bytes;
    });
    next.version = has_grown ? 2 : 1;
    Buffer<std::byte> directory{allocator()};
    ELEVATION_TRY(directory.resize(next.directory_bytes()));
    next.directory_checksum = world_layout::encode_directory(entries_, directory);
    next.directory_at = free_.first_fit(directory.size(), from);
    FreeSpace free{allocator()};
    ELEVATION_TRY(free.find(next, entries_));
    ELEVATION_TRY(file_.write(next.directory_at, directory));
    ELEVATION_TRY(publish(next));

    header_ = next;
    free_ = std::move(free);
    for (Entry& entry : entries_) {
        entry.room = 0;
    }
    changed_ = false;
    return {};
}

/// One copy of the header is whole at every moment. The second reaches the disk with the next commit's first flush,
/// which is before the first is touched again.
Status WorldStore::publish(const Header& header) {
    const std::array<std::byte, world_layout::header_bytes> bytes = world_layout::encode_header(header);
    unsure_ = true;
    ELEVATION_TRY(file_.flush());
    ELEVATION_TRY(file_.write(0, bytes));
    ELEVATION_TRY(file_.flush());
    ELEVATION_TRY(file_.write(block, bytes));
    unsure_ = false;
    return {};
}

} // namespace elevation::detail
