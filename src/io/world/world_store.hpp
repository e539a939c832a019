#pragma once

#include <elevation/detail/world/page_table.hpp>
#include <elevation/io/world_file.hpp>

#include "free_space.hpp"
#include "system/locked_file.hpp"

namespace elevation::detail {

/// An open world file. Nothing in use is ever overwritten: a changed page goes to free blocks, and
/// a commit writes a new directory before it points the header there. Errors start with the path.
class WorldStore {
public:
    WorldStore(std::string_view path, Allocator allocator);
    WorldStore(const WorldStore&) = delete;
    WorldStore& operator=(const WorldStore&) = delete;
    ~WorldStore();

    [[nodiscard]] Status create(const WorldScale& scale, const WorldFileOptions& options);
    [[nodiscard]] Status open(const WorldFileOptions& options);

    /// Level 0 is a page. Writing or erasing one erases the coarse pages over it.
    [[nodiscard]] bool contains(PageKey key, std::int32_t level = 0) const {
        return find(key, level) != PageTable::absent;
    }
    [[nodiscard]] Result<std::span<const std::byte>> read(PageKey key, std::int32_t level = 0);
    [[nodiscard]] Status write(PageKey key, std::span<const std::byte> bytes) { return write(key, 0, bytes); }
    [[nodiscard]] Status write(PageKey key, std::int32_t level, std::span<const std::byte> bytes);
    [[nodiscard]] Status erase(PageKey key, std::int32_t level = 0);

    /// `key` is that of the map's page (0, 0).
    [[nodiscard]] Result<WorldPlace> read_place(PageKey key, Allocator allocator);
    [[nodiscard]] Status write_place(PageKey key, const WorldPlace& place);

    [[nodiscard]] Status commit();
    [[nodiscard]] Status compact();

    [[nodiscard]] const world_layout::Header& header() const { return header_; }
    [[nodiscard]] std::span<const world_layout::Entry> entries() const { return entries_; }
    [[nodiscard]] bool is_writable() const { return writable_; }
    [[nodiscard]] Allocator allocator() const { return entries_.allocator(); }

private:
    /// A mapping of one stretch of the file, and of a page's length more, so that no page straddles two.
    struct Window {
        std::uint64_t at = 0;
        std::span<const std::byte> bytes{};
        std::uint64_t last_use = 0;
    };

    [[nodiscard]] Status reserve_windows(const WorldFileOptions& options);
    [[nodiscard]] Status load_directory();
    [[nodiscard]] Result<std::span<const std::byte>> mapped(std::uint64_t at, std::size_t bytes);
    [[nodiscard]] Status require_sure() const;
    [[nodiscard]] Status store_page(PageKey key, std::int32_t level, std::span<const std::byte> bytes);
    [[nodiscard]] Status store_record(PageKey key, std::int32_t level, std::span<const std::byte> bytes);
    [[nodiscard]] Status store_commit();
    [[nodiscard]] Status store_compactly();

    /// One round of compaction. True if there was nothing left to do.
    [[nodiscard]] Result<bool> slide_pages();

    /// Commits, with the directory no earlier in the file than `from`.
    [[nodiscard]] Status write_directory(std::uint64_t from);
    [[nodiscard]] Status publish(const world_layout::Header& header);

    /// Notes that a page was written to free blocks.
    void place(world_layout::Entry& entry, std::uint32_t bytes, std::uint64_t at);
    void index_entries();
    void remove(std::uint32_t index);
    void remove_coarse_pages_over(PageKey key);

    /// A page or coarse page in `entries_`, or `PageTable::absent`.
    [[nodiscard]] std::uint32_t find(PageKey key, std::int32_t level) const {
        return level >= 0 && level <= coarse_levels ? tables_[static_cast<std::size_t>(level)].find(key)
                                                    : PageTable::absent;
    }
    [[nodiscard]] PageTable& table(std::int32_t level) { return tables_[static_cast<std::size_t>(level)]; }

    std::string path_;
    LockedFile file_;
    world_layout::Header header_{};
    Buffer<world_layout::Entry> entries_;
    std::array<PageTable, world_layout::place_level + 1> tables_;
    std::array<std::size_t, world_layout::place_level + 1> counts_{}; ///< Of the keys in each.
    FreeSpace free_;
    Buffer<Window> windows_;
    std::uint64_t reads_ = 0;
    bool writable_ = false;
    bool changed_ = false;
    bool is_draft_ = false; ///< The file was created, and is yet to be kept.
    bool unsure_ = false;   ///< A commit failed in a way that leaves either it or the one before on the disk.
};

} // namespace elevation::detail
