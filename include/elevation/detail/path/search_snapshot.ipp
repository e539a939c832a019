#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/move/path.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::search_snapshot {

/// A snapshot is this, the targets, the nodes, and the mark of each node's place. No other place has one.
struct Head {
    std::array<char, 8> signature;
    std::size_t places;
    std::size_t targets;
    PathProgress progress;
};

inline constexpr std::array<char, 8> signature{'P', 'A', 'T', 'H', 'S', 'N', 'A', 'P'};

inline std::size_t bytes_for(std::size_t targets, std::size_t nodes) {
    return sizeof(Head) + targets * sizeof(PathTarget) + nodes * PathSearch::bytes_per_place;
}

inline Status require_places(const PathState& state) {
    if (state.marks.empty()) {
        return Error{ErrorCode::invalid_argument, "the search was moved from, or not made by PathSearch::create"};
    }
    return {};
}

template <class T>
void put(std::byte*& out, const T* values, std::size_t count) {
    out = std::copy_n(reinterpret_cast<const std::byte*>(values), count * sizeof(T), out);
}

template <class T>
void get(const std::byte*& in, T* values, std::size_t count) {
    std::copy_n(in, count * sizeof(T), reinterpret_cast<std::byte*>(values));
    in += count * sizeof(T);
}

} // namespace detail::inline ELEVATION_ISA::search_snapshot

ELEVATION_API std::size_t PathSearch::snapshot_bytes() const {
    return state_.marks.empty() ? 0 : detail::search_snapshot::bytes_for(state_.targets.size(), state_.node_count);
}

ELEVATION_API Status PathSearch::snapshot(std::span<std::byte> out) const {
    namespace saving = detail::search_snapshot;
    ELEVATION_TRY(saving::require_places(state_));
    if (out.size() < snapshot_bytes()) {
        return Error{ErrorCode::size_mismatch, "out has ", out.size(), " bytes, and the search's snapshot takes ",
                     snapshot_bytes()};
    }
    const detail::PathProgress& progress = state_;
    const saving::Head head{saving::signature, state_.marks.size(), state_.targets.size(), progress};
    std::byte* next = out.data();
    saving::put(next, &head, 1);
    saving::put(next, state_.targets.data(), head.targets);
    saving::put(next, state_.nodes.data(), state_.node_count);
    for (const detail::PathNode& node : std::span{state_.nodes.data(), std::size_t{state_.node_count}}) {
        saving::put(next, &state_.marks[node.number], 1);
    }
    return {};
}

ELEVATION_API Status PathSearch::restore(std::span<const std::byte> snapshot) {
    namespace saving = detail::search_snapshot;
    ELEVATION_TRY(saving::require_places(state_));
    saving::Head head{};
    const std::byte* next = snapshot.data();
    saving::get(next, &head, snapshot.size() >= sizeof head ? 1 : 0);
    if (head.signature != saving::signature ||
        snapshot.size() < saving::bytes_for(head.targets, head.progress.node_count)) {
        return Error{ErrorCode::corrupt, "these ", snapshot.size(), " bytes are not a whole snapshot of a search"};
    }
    if (head.places != state_.marks.size()) {
        return Error{ErrorCode::size_mismatch, "the snapshot has ", head.places, " places, and this search has ",
                     state_.marks.size()};
    }
    ELEVATION_TRY(state_.targets.resize(head.targets));
    state_.forget();
    static_cast<detail::PathProgress&>(state_) = head.progress;
    saving::get(next, state_.targets.data(), head.targets);
    saving::get(next, state_.nodes.data(), state_.node_count);
    for (const detail::PathNode& node : std::span{state_.nodes.data(), std::size_t{state_.node_count}}) {
        saving::get(next, &state_.marks[node.number], 1);
    }
    return {};
}

} // namespace elevation
