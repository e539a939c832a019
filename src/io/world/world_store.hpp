#pragma once

#include <elevation/detail/world/page_table.hpp>
#include <elevation/io/world_file.hpp>

#include "system/locked_file.hpp"
#include "world_layout.hpp"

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

    [[nodiscard]] bool contains(PageKey key) const { return table_.find(key) != PageTable::absent; }
    [[nodiscard]] Result<std::span<const std::byte>> read(PageKey key);
    [[nodiscard]] Status write(PageKey key, std::span<const std::byte> bytes);
    [[nodiscard]] Status erase(PageKey key);
    [[nodiscard]] Status commit();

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
    [[nodiscard]] world_layout::Extent& gap_for(std::uint64_t bytes);
    [[nodiscard]] Status store_page(PageKey key, std::span<const std::byte> bytes);
    [[nodiscard]] Status store_commit();
    [[nodiscard]] Status publish(const world_layout::Header& header);
    void release(const world_layout::Entry& entry);
    void index_entries();

    std::string path_;
    LockedFile file_;
    world_layout::Header header_{};
    Buffer<world_layout::Entry> entries_;
    PageTable table_;
    Buffer<world_layout::Extent> gaps_;
    std::array<world_layout::Extent, 8> released_{}; ///< Used and given up since the last commit.
    Buffer<Window> windows_;
    std::uint64_t reads_ = 0;
    bool writable_ = false;
    bool changed_ = false;
    bool unsure_ = false; ///< A commit failed in a way that leaves either it or the one before on the disk.
};

} // namespace elevation::detail
