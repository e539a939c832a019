#pragma once

// The LIVE chunk: what a live map holds that is neither terrain nor derived. docs/elev-format.md has its layout.

#include <elevation/detail/base/saved_state.hpp>
#include <elevation/detail/formats/byte_reader.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/live/blocking.hpp>
#include <elevation/detail/live/mover_upkeep.hpp>
#include <elevation/formats/chunks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::saved_game {

using Blockers = Slots<Blocker, BlockerId>;

inline constexpr std::uint32_t version = 1;
inline constexpr std::uint64_t blocker_bytes = 23;
inline constexpr std::uint64_t link_bytes = 24;

inline Result<Buffer<std::byte>> write(Size size, const Blockers& blockers, std::span<const std::byte> fog,
                                       std::span<const std::byte> spread, std::span<const LiveMover> movers,
                                       Allocator allocator) {
    ByteWriter out{allocator};
    const auto put = [&out](auto... numbers) { (out.binary(numbers), ...); };
    put(version, size.width, size.height, static_cast<std::uint32_t>(blockers.all().size()));
    for (const Blockers::Slot& slot : blockers.all()) {
        const Blocker& blocker = slot.value;
        put(slot.generation, blocker.area.x0, blocker.area.y0, blocker.area.x1, blocker.area.y1, blocker.reasons,
            blocker.lifts, static_cast<std::uint8_t>(blocker.blocks_sight));
    }
    for (const std::span<const std::byte> part : {fog, spread}) {
        put(std::uint64_t{part.size()});
        out.bytes(part);
    }
    put(static_cast<std::uint32_t>(movers.size()));
    for (const LiveMover& kept : movers) {
        put(static_cast<std::uint8_t>(!kept.weights.empty()));
        out.bytes(std::as_bytes(kept.weights.cells()));
        put(static_cast<std::uint32_t>(kept.own_links.size()));
        for (const Link& link : kept.own_links) {
            put(link.from.tile.x, link.from.tile.y, link.to.tile.x, link.to.tile.y, link.cost, link.kind);
        }
    }
    return out.finish();
}

inline Error damaged(const Error& error) { return as_damage(error, "game"); }

/// Finds the parts, and takes no memory. They last until the map's chunks change.
inline Result<SavedGame> open(const Map& map) {
    const Result<std::span<const std::byte>> chunk = find_chunk(map, live_tag);
    if (!chunk) {
        return chunk.error().code() == ErrorCode::not_found ? Result<SavedGame>{SavedGame{}} : chunk.error();
    }
    ByteReader in{*chunk};
    const auto saved_version = in.binary<std::uint32_t>();
    const Size size{in.binary<std::int32_t>(), in.binary<std::int32_t>()};
    if (!in.overran() && saved_version != version) {
        return Error{ErrorCode::unsupported, "the saved game has version ", saved_version, ", and this release reads ",
                     version};
    }
    if (!in.overran() && size != map.size) {
        return Error{ErrorCode::size_mismatch, "the saved game is of a map of ", size, ", not ", map.size};
    }
    SavedGame saved{.is_present = true};
    saved.blockers = in.bytes(in.binary<std::uint32_t>() * blocker_bytes);
    saved.fog = in.bytes(in.binary<std::uint64_t>());
    saved.spread = in.bytes(in.binary<std::uint64_t>());
    const auto kinds = in.binary<std::uint32_t>();
    for (SavedGame::Kind& kind : std::span{saved.kinds}.first(smaller<std::size_t>(kinds, max_mover_kinds))) {
        if (const std::span<const std::byte> weights = in.bytes(in.binary<std::uint8_t>() != 0 ? size.area() : 0);
            !weights.empty()) {
            kind.weights = {reinterpret_cast<const std::uint8_t*>(weights.data()), size};
        }
        kind.links = in.bytes(in.binary<std::uint32_t>() * link_bytes);
    }
    if (in.overran() || !in.rest().empty() || kinds > max_mover_kinds ||
        saved.blockers.size() / blocker_bytes > max_blockers) {
        return damaged(Error{ErrorCode::corrupt, "its length does not match its counts"});
    }
    return saved;
}

/// Nothing that was saved may be dropped for want of a mover to give it to.
inline Status require_kinds(const SavedGame& saved, std::size_t kinds) {
    for (std::size_t kind = kinds; kind < max_mover_kinds; ++kind) {
        if (!saved.kinds[kind].weights.empty() || !saved.kinds[kind].links.empty()) {
            return Error{ErrorCode::size_mismatch,
                         "the saved game has weights or links for mover ",
                         kind,
                         ", and the options' `movers` has ",
                         kinds,
                         " kinds"};
        }
    }
    return {};
}

inline Status read_blockers(const SavedGame& saved, const Tiers& tiers, Blockers& blockers) {
    ELEVATION_TRY(blockers.reserve(static_cast<std::size_t>(saved.blockers.size() / blocker_bytes)));
    for (ByteReader in{saved.blockers}; !in.rest().empty();) {
        Blockers::Slot slot{.generation = in.binary<std::uint32_t>()};
        const Blocker blocker{{in.binary<std::int32_t>(), in.binary<std::int32_t>(), in.binary<std::int32_t>(),
                               in.binary<std::int32_t>()},
                              in.binary<std::uint8_t>(),
                              in.binary<std::uint8_t>(),
                              in.binary<std::uint8_t>() != 0};
        if (slot.in_use()) {
            if (const Status sound = blocking::require_blocker(blocker, tiers); !sound) {
                return damaged(sound.error());
            }
            slot.value = blocker;
        }
        ELEVATION_TRY(blockers.append(slot));
    }
    return {};
}

inline Status read_links(std::span<const std::byte> saved, Size size, Buffer<Link>& links) {
    ELEVATION_TRY(links.reserve(static_cast<std::size_t>(saved.size() / link_bytes)));
    for (ByteReader in{saved}; !in.rest().empty();) {
        const Tile from{in.binary<std::int32_t>(), in.binary<std::int32_t>()};
        const Tile to{in.binary<std::int32_t>(), in.binary<std::int32_t>()};
        ELEVATION_TRY(links.push_back({from, to, in.binary<std::uint32_t>(), in.binary<std::uint32_t>()}));
    }
    const Status sound = mover_upkeep::require_own_links(links, size);
    return sound ? sound : damaged(sound.error());
}

} // namespace elevation::detail::inline ELEVATION_ISA::saved_game
