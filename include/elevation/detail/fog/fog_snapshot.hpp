#pragma once

// A snapshot is a `Head`, and then the fog's arrays as they lie in memory. Stencils are left out: they depend only on
// the options, and a viewer checks that its own is still where it was. So are shadows, which are cast again.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/fog/fog_shadows.hpp>
#include <elevation/detail/fog/fog_state.hpp>

namespace elevation::detail::inline ELEVATION_ISA::fog_snapshot {

inline constexpr std::uint64_t signature = 0x50414E53'20474F46;

struct Head {
    std::uint64_t signature;
    std::uint64_t bytes; ///< With the head.
    Size size;
    FogOptions options;
    std::uint32_t slot_count;
    std::uint8_t highest;
    bool has_blockers;
};

/// The arrays start on a cache line if the snapshot does.
inline constexpr std::size_t head_bytes = round_up(sizeof(Head), block_alignment);

/// Calls `visit(data, bytes)` for each array that is not empty. `State` is a `FogState`, const or not.
template <class State, class Visit>
void for_each_array(State& fog, const Visit& visit) {
    const auto visit_values = [&](auto&& values) {
        if (!values.empty()) {
            visit(values.data(), values.size() * sizeof(values[0]));
        }
    };
    visit_values(fog.cells);
    visit_values(fog.levels);
    visit_values(fog.blockers);
    visit_values(fog.shared_with);
    visit_values(fog.lowest);
    visit_values(fog.viewers.all());
}

inline std::size_t bytes_of(const FogState& fog) {
    std::size_t total = head_bytes;
    for_each_array(fog, [&](const void* /*data*/, std::size_t bytes) { total += bytes; });
    return total;
}

inline Status write(const FogState& fog, std::span<std::byte> out) {
    const std::size_t total = bytes_of(fog);
    if (out.size() < total) {
        return Error{ErrorCode::size_mismatch, "out has ", out.size(), " bytes, and the fog's snapshot takes ", total};
    }
    const Head head{signature,
                    total,
                    fog.size,
                    fog.options,
                    static_cast<std::uint32_t>(fog.viewers.all().size()),
                    fog.highest,
                    !fog.blockers.empty()};
    std::memcpy(out.data(), &head, sizeof head);
    std::byte* next = out.data() + head_bytes;
    for_each_array(fog, [&](const void* data, std::size_t bytes) {
        std::memcpy(next, data, bytes);
        next += bytes;
    });
    return {};
}

inline Status read(std::span<const std::byte> snapshot, FogState& fog) {
    Head head{};
    if (snapshot.size() >= sizeof head) {
        std::memcpy(&head, snapshot.data(), sizeof head);
    }
    if (head.signature != signature) {
        return Error{ErrorCode::corrupt, "these ", snapshot.size(), " bytes are not a snapshot of a fog"};
    }
    if (head.size != fog.size) {
        return Error{ErrorCode::size_mismatch, "the snapshot's fog is ", head.size, ", and this one is ", fog.size};
    }
    if (head.options != fog.options) {
        return Error{ErrorCode::invalid_argument, "the snapshot is of a fog with other options"};
    }
    if (snapshot.size() < head.bytes) {
        return Error{
            ErrorCode::corrupt, "the fog's snapshot is cut short: ", snapshot.size(), " of ", head.bytes, " bytes"};
    }
    ELEVATION_TRY(fog.viewers.reserve(head.slot_count));
    if (head.has_blockers) {
        ELEVATION_TRY(fog_shadows::allow_blockers(fog));
    } else {
        fog.blockers.clear();
    }
    ELEVATION_TRY(fog.viewers.resize(head.slot_count));
    fog.highest = head.highest;
    const std::byte* next = snapshot.data() + head_bytes;
    for_each_array(fog, [&](void* data, std::size_t bytes) {
        std::memcpy(data, next, bytes);
        next += bytes;
    });
    if (fog.casts_shadows()) {
        for (Slots<FogViewer, ViewerId>::Slot& slot : fog.viewers.all()) {
            slot.value.keeps_shadows = false;
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::fog_snapshot
