#pragma once

// Keeps the lists of a `DigLog`.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/underground/state.hpp>

namespace elevation::detail::inline ELEVATION_ISA::underground {

template <class T>
Status make_room(Buffer<T>& buffer, std::size_t extra) {
    const std::size_t wanted = buffer.size() + extra;
    return wanted <= buffer.capacity() ? Status{} : buffer.reserve(larger(wanted, 2 * buffer.size()));
}

template <class T>
void drop_front(Buffer<T>& buffer, std::size_t count) {
    if (count != 0) {
        std::copy(buffer.begin() + count, buffer.end(), buffer.begin());
        buffer.truncate(buffer.size() - count);
    }
}

/// Where the changes of a stroke start, and the runs of a change. Either may be one past the last.
[[nodiscard]] inline std::size_t first_change(const DigLog& log, std::size_t stroke) {
    return stroke < log.strokes.size() ? log.strokes[stroke].first : log.changes.size();
}

[[nodiscard]] inline std::size_t first_run(const DigLog& log, std::size_t change) {
    return change < log.changes.size() ? log.changes[change].first : log.runs.size();
}

/// An open stroke with changes has done this already, so they are never cut off.
inline void drop_undone(DigLog& log) {
    const std::size_t change = first_change(log, log.done);
    log.runs.truncate(first_run(log, change));
    log.changes.truncate(change);
    log.strokes.truncate(log.done);
}

/// Forgets the strokes whose surface is forgotten, and those that overrun the budget but the newest. None is open.
inline void forget_oldest(DigLog& log, std::size_t surface_strokes) {
    // Forgetting an eighth more than is needed keeps the moves below rare.
    const std::size_t used = log.bytes_used();
    const std::size_t excess = used > log.budget ? used - log.budget + log.budget / 8 : 0;
    std::size_t count = 0;
    const auto freed = [&] {
        const std::size_t changes = first_change(log, count);
        return count * sizeof(DigLog::Stroke) + changes * sizeof(DigLog::Change) +
               first_run(log, changes) * sizeof(StoredRun);
    };
    while (count < log.done && (log.surface_done > surface_strokes || (count + 1 < log.done && freed() < excess))) {
        log.surface_done -= log.strokes[count].surface_strokes;
        log.last_forgotten = log.strokes[count++].number;
    }
    if (count == 0) {
        return;
    }
    const std::size_t changes = first_change(log, count);
    const std::size_t runs = first_run(log, changes);
    drop_front(log.strokes, count);
    drop_front(log.changes, changes);
    drop_front(log.runs, runs);
    log.done -= count;
    for (DigLog::Stroke& stroke : log.strokes) {
        stroke.first -= changes;
    }
    for (DigLog::Change& change : log.changes) {
        change.first -= runs;
    }
}

[[nodiscard]] inline Status require_in_step(const RunStore& store, std::uint64_t hash) {
    if (store.hash() != hash) {
        return Error{ErrorCode::invalid_argument,
                     "the underground is not as the history left it: it is another, or was dug without the history"};
    }
    return {};
}

/// All that can fail in `record`.
[[nodiscard]] inline Status prepare_record(DigLog& log, const RunStore& store, const RunStore& changes) {
    ELEVATION_TRY(log.open.count != 0 ? require_in_step(store, log.open.hash_after) : Status{});
    std::size_t runs = 0;
    for (const RunStore::Entry& entry : changes.entries()) {
        runs += entry.key != RunStore::vacant ? entry.count + store.runs(entry.key).size() : 0;
    }
    ELEVATION_TRY(make_room(log.changes, changes.entries().size()));
    return make_room(log.runs, runs);
}

/// Adds to the open stroke that a block of `store` is about to become `after`.
inline void record(DigLog& log, const RunStore& store, BlockKey key, std::span<const StoredRun> after) {
    if (log.open.count++ == 0) {
        drop_undone(log);
        log.open.hash_before = store.hash();
    }
    const std::span<const StoredRun> before = store.runs(key);
    static_cast<void>(log.changes.push_back(
        {key, log.runs.size(), static_cast<std::uint32_t>(before.size()), static_cast<std::uint32_t>(after.size())}));
    static_cast<void>(log.runs.append(before));
    static_cast<void>(log.runs.append(after));
    log.open.hash_after = store.hash() + RunStore::digest(key, after) - RunStore::digest(key, before);
}

} // namespace elevation::detail::inline ELEVATION_ISA::underground
