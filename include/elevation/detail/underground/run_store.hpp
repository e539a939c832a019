#pragma once

#include <elevation/core/buffer.hpp>

namespace elevation::detail {

/// An interval of one of the 8 × 8 columns of a block. For a graded sample, `bottom_mm` is its natural ground.
struct StoredRun {
    std::int32_t bottom_mm = 0;
    std::int32_t top_mm = 0;
    std::uint32_t label = 0; ///< From the top: 6 bits of place in the block (8 y + x), 4 of material and 22 of id.

    [[nodiscard]] constexpr std::uint32_t place() const { return label >> 26U; }

    friend constexpr bool operator==(StoredRun, StoredRun) = default;
};

/// From the top: 24 bits that are 0 for columns and 1 for samples, and 20 each of the block's y and x.
using BlockKey = std::uint64_t;

/// The runs of each block that has any, by place and then from the bottom up: a hash table over one pool. A block that
/// grows moves to the pool's end, and the gaps are closed when the pool is full.
class RunStore {
public:
    struct Entry {
        BlockKey key = vacant;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    static constexpr BlockKey vacant = UINT64_MAX;
    static constexpr std::size_t max_runs = std::size_t{1} << 27U;

    RunStore() = default;
    explicit RunStore(Allocator allocator) : table_(allocator), pool_(allocator) {}

    /// Null for a block that was never put. One that was put with no runs has an entry, until `reserve` drops it.
    [[nodiscard]] ELEVATION_API const Entry* find(BlockKey key) const;

    [[nodiscard]] std::span<const StoredRun> runs(const Entry& entry) const {
        return {pool_.data() + entry.first, entry.count};
    }

    [[nodiscard]] ELEVATION_API std::span<const StoredRun> runs(BlockKey key) const;

    /// In no order, and with vacant ones among them.
    [[nodiscard]] std::span<const Entry> entries() const { return table_; }

    /// Makes room to put this many blocks and runs. A store that is laid over another `keeps_empty` blocks.
    [[nodiscard]] ELEVATION_API Status reserve(std::size_t blocks, std::size_t run_count, bool keeps_empty = false);

    /// Replaces a block's runs by some that lie elsewhere. There must be room.
    ELEVATION_API void put(BlockKey key, std::span<const StoredRun> block);

    /// The sum of a digest of each block with runs, so the order of changes does not matter.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    [[nodiscard]] std::size_t bytes_used() const {
        return table_.capacity() * sizeof(Entry) + pool_.capacity() * sizeof(StoredRun);
    }

    /// 0 for no runs.
    [[nodiscard]] ELEVATION_API static std::uint64_t digest(BlockKey key, std::span<const StoredRun> block);

private:
    /// Of the key, or of the vacant entry where it would go.
    [[nodiscard]] ELEVATION_API std::size_t index_of(BlockKey key) const;

    Buffer<Entry> table_; ///< A power of two long, and at most three quarters full.
    Buffer<StoredRun> pool_;
    std::size_t taken_ = 0;
    std::uint64_t hash_ = 0;
};

} // namespace elevation::detail

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/underground/run_store.ipp>
#endif
