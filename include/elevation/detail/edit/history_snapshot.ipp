#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/edit/history.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::history_snapshot {

/// A snapshot is this, and the journal's contents.
struct Head {
    std::array<char, 8> signature;
    std::size_t budget;
    std::size_t contents;
    Journal::Position position;
    Size tiles;
    Placement placement;
};

inline constexpr std::array<char, 8> signature{'H', 'I', 'S', 'T', 'S', 'N', 'A', 'P'};

/// Zeros if there are too few bytes.
inline Head head_of(std::span<const std::byte> snapshot) {
    Head head{};
    if (snapshot.size() >= sizeof head) {
        std::memcpy(&head, snapshot.data(), sizeof head);
    }
    return head;
}

} // namespace detail::inline ELEVATION_ISA::history_snapshot

ELEVATION_API std::size_t History::snapshot_bytes() const {
    return journal_.has_memory() ? sizeof(detail::history_snapshot::Head) + journal_.contents().size() : 0;
}

ELEVATION_API std::size_t History::max_snapshot_bytes() const {
    return journal_.has_memory() ? sizeof(detail::history_snapshot::Head) + journal_.capacity() : 0;
}

ELEVATION_API Status History::snapshot(std::span<std::byte> out) const {
    namespace saving = detail::history_snapshot;
    ELEVATION_TRY(require_memory());
    if (out.size() < snapshot_bytes()) {
        return Error{ErrorCode::size_mismatch, "out has ", out.size(), " bytes, and the history's snapshot takes ",
                     snapshot_bytes()};
    }
    const std::span<const std::byte> strokes = journal_.contents();
    const saving::Head head{saving::signature, journal_.budget(), strokes.size(), journal_.position(), tiles_,
                            placement_};
    std::memcpy(out.data(), &head, sizeof head);
    std::copy(strokes.begin(), strokes.end(), out.data() + sizeof head);
    return {};
}

ELEVATION_API Status detail::prepare_restore(History& history, std::span<const std::byte> snapshot) {
    namespace saving = detail::history_snapshot;
    ELEVATION_TRY(history.require_memory());
    const saving::Head head = saving::head_of(snapshot);
    if (head.signature != saving::signature ||
        head.contents > detail::smaller(head.position.room, snapshot.size() - sizeof head)) {
        return Error{ErrorCode::corrupt, "these ", snapshot.size(), " bytes are not a whole snapshot of a history"};
    }
    if (head.budget != history.journal_.budget()) {
        return Error{ErrorCode::size_mismatch, "the snapshot is of a history with another budget"};
    }
    return history.journal_.take_memory(head.position.room);
}

ELEVATION_API Status History::restore(std::span<const std::byte> snapshot) {
    ELEVATION_TRY(detail::prepare_restore(*this, snapshot));
    const detail::history_snapshot::Head head = detail::history_snapshot::head_of(snapshot);
    journal_.roll_to(head.position, snapshot.subspan(sizeof head, head.contents));
    tiles_ = head.tiles;
    placement_ = head.placement;
    return {};
}

} // namespace elevation
