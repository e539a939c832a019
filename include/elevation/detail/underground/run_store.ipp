#pragma once

#include <elevation/detail/base/random.hpp>
#include <elevation/detail/underground/run_store.hpp>

namespace elevation::detail {

ELEVATION_API std::size_t RunStore::index_of(BlockKey key) const {
    const std::size_t mask = table_.size() - 1;
    std::size_t index = static_cast<std::uint32_t>(mix(key)) & mask;
    while (table_[index].key != key && table_[index].key != vacant) {
        index = (index + 1) & mask;
    }
    return index;
}

ELEVATION_API const RunStore::Entry* RunStore::find(BlockKey key) const {
    if (table_.empty()) {
        return nullptr;
    }
    const Entry& entry = table_[index_of(key)];
    return entry.key == key ? &entry : nullptr;
}

ELEVATION_API std::span<const StoredRun> RunStore::runs(BlockKey key) const {
    const Entry* const entry = find(key);
    return entry != nullptr ? runs(*entry) : std::span<const StoredRun>{};
}

ELEVATION_API Status RunStore::reserve(std::size_t blocks, std::size_t run_count, bool keeps_empty) {
    if ((taken_ + blocks) * 4 <= table_.size() * 3 && run_count <= pool_.capacity() - pool_.size()) {
        return {};
    }
    const auto is_kept = [keeps_empty](const Entry& entry) {
        return entry.count != 0 || (keeps_empty && entry.key != vacant);
    };
    for (const Entry& entry : table_) {
        blocks += is_kept(entry) ? 1U : 0U;
        run_count += entry.count;
    }
    if (run_count > max_runs) {
        return Error{ErrorCode::too_large, "the underground would hold ", run_count, " intervals, over the limit of ",
                     max_runs};
    }
    RunStore packed{table_.allocator()};
    ELEVATION_TRY(packed.table_.resize(std::bit_ceil(blocks + blocks / 2 + 1)));
    ELEVATION_TRY(packed.pool_.reserve(run_count + run_count / 4));
    for (const Entry& entry : table_) {
        if (is_kept(entry)) {
            packed.table_[packed.index_of(entry.key)] = {entry.key, static_cast<std::uint32_t>(packed.pool_.size()),
                                                         entry.count};
            ELEVATION_TRY(packed.pool_.append(runs(entry)));
            ++packed.taken_;
        }
    }
    packed.hash_ = hash();
    *this = std::move(packed);
    return {};
}

ELEVATION_API void RunStore::put(BlockKey key, std::span<const StoredRun> block) {
    Entry& entry = table_[index_of(key)];
    taken_ += entry.key == vacant ? 1U : 0U;
    hash_ += digest(key, block) - digest(key, runs(entry));
    if (block.size() <= entry.count) {
        for (std::size_t i = 0; i < block.size(); ++i) {
            pool_[entry.first + i] = block[i];
        }
    } else {
        entry.first = static_cast<std::uint32_t>(pool_.size());
        static_cast<void>(pool_.append(block));
    }
    entry.key = key;
    entry.count = static_cast<std::uint32_t>(block.size());
}

ELEVATION_API std::uint64_t RunStore::digest(BlockKey key, std::span<const StoredRun> block) {
    std::uint64_t sum = mix(key + 1);
    for (const StoredRun& run : block) {
        const std::uint64_t heights =
            std::uint64_t{static_cast<std::uint32_t>(run.top_mm)} << 32U | static_cast<std::uint32_t>(run.bottom_mm);
        sum = mix(mix(sum + heights) + run.label);
    }
    return block.empty() ? 0 : sum;
}

} // namespace elevation::detail
