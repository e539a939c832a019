// Pages slide to the front of the file in rounds. Each round is an ordinary commit of the same pages in other places,
// so the file is whole at every moment, and it needs room for one round and not for a second copy.

#include "system/file_system.hpp"
#include "world_store.hpp"

namespace elevation::detail {
namespace {

/// About how much a round moves.
constexpr std::uint64_t round_bytes = std::uint64_t{32} << 20U;

std::uint64_t room_for(std::uint64_t bytes) { return round_up(bytes, world_layout::block); }

} // namespace

Status WorldStore::compact() { return naming(path_, store_compactly()); }

Status WorldStore::store_compactly() {
    if (!writable_) {
        return Error{ErrorCode::unsupported, "it is open only for reading"};
    }
    ELEVATION_TRY(require_sure());
    if (changed_) {
        return Error{ErrorCode::busy, "it has changes since its last commit: commit before compacting it"};
    }
    for (bool packed = false; !packed;) {
        ELEVATION_TRY(assign(packed, slide_pages()));
    }
    for (Window& window : windows_) {
        LockedFile::unmap(std::exchange(window, {}).bytes);
    }
    // The second header must not outlive the blocks that it pointed to before.
    ELEVATION_TRY(file_.flush());
    return file_.shorten(smaller(file_.size(), header_.directory_at + header_.directory_bytes()));
}

Result<bool> WorldStore::slide_pages() {
    using world_layout::Entry;
    // Pages that were lost when the file was cut short take no room, and go first.
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
        return std::pair{a.bytes != 0, a.at} < std::pair{b.bytes != 0, b.at};
    });
    index_entries();
    std::uint64_t final_end = world_layout::data_start + room_for(header_.directory_bytes());
    bool committed = true;
    for (const Entry& entry : entries_) {
        final_end += room_for(entry.bytes);
        committed = committed && entry.room == 0;
    }

    Buffer<std::byte> bytes{allocator()};
    const auto move = [&](Entry& entry, std::uint64_t to) -> Status {
        ELEVATION_TRY(bytes.resize(entry.bytes));
        ELEVATION_TRY(file_.read(entry.at, bytes));
        ELEVATION_TRY(file_.write(to, bytes));
        place(entry, entry.bytes, to);
        committed = false;
        return {};
    };
    std::uint64_t packed_end = world_layout::data_start;
    Entry* next = std::find_if(entries_.begin(), entries_.end(), [](const Entry& entry) { return entry.bytes != 0; });
    for (; next != entries_.end(); packed_end += room_for((next++)->bytes)) {
        if (next->at != packed_end) {
            if (free_.first_fit(room_for(next->bytes), packed_end) != packed_end) {
                break;
            }
            ELEVATION_TRY(move(*next, packed_end));
        }
    }
    if (next == entries_.end()) {
        if (committed && header_.directory_at == packed_end) {
            return true;
        }
        ELEVATION_TRY(write_directory(packed_end));
        return false;
    }
    // Whatever stands in the way of the next round goes beyond it.
    const std::uint64_t cleared_end = smaller(packed_end + round_bytes, final_end);
    for (; next != entries_.end() && next->at < cleared_end; ++next) {
        ELEVATION_TRY(move(*next, free_.first_fit(room_for(next->bytes), cleared_end)));
    }
    ELEVATION_TRY(write_directory(cleared_end));
    return false;
}

} // namespace elevation::detail
