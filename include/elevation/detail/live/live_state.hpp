#pragma once

// A live map's state is of two sorts. What edits write, and what depends on their order, goes into snapshots: the
// terrain, blockers, weights, the game's links, fog, spread, landmarks, searches and the history. The rest is a
// function of those, and follows a rollback as it does any other edit.

#include <elevation/live/changes.hpp>
#include <elevation/live/live_options.hpp>
#include <elevation/move/path.hpp>
#include <elevation/move/reachability.hpp>

namespace elevation::detail {

/// All that is kept for one kind of mover. What was not asked for is empty.
struct LiveMover {
    MoverKind kind{}; ///< Without its weights, which were the caller's.
    Layer<std::uint8_t> weights;
    Buffer<Link> own_links; ///< The game's, as it gave them. `links` has the jumps too.
    Links links;
    std::size_t link_room = 0; ///< No edit or rollback between states with up to so many links allocates for them.
    Layer<std::uint8_t> exits;
    Layer<std::uint8_t> clearance;
    Regions regions;
    Reachability reachability;
    JumpPoints jump_points;
    Landmarks landmarks;
    PathSearch search;
    std::optional<std::uint64_t> landmarks_digest; ///< Worked out by the first snapshot after they change.
    DirtyRects stale;                              ///< Where the route indexes have yet to follow.

    [[nodiscard]] Mover view(const Tiers& tiers) const {
        if (exits.empty()) {
            return {};
        }
        return {.ground = {tiers.stopped_by(kind.stops), exits, weights},
                .links = links.all().empty() ? nullptr : &links,
                .climb_cost = kind.climb_cost,
                .side = kind.side};
    }
};

/// They lie apart from their owner, so that pointers to them outlast its moving.
class LiveMovers {
public:
    LiveMovers() = default;
    LiveMovers(const LiveMovers&) = delete;
    LiveMovers& operator=(const LiveMovers&) = delete;
    LiveMovers(LiveMovers&& other) noexcept { swap(other); }

    LiveMovers& operator=(LiveMovers&& other) noexcept {
        LiveMovers taken{std::move(other)};
        swap(taken);
        return *this;
    }

    ~LiveMovers() {
        for (LiveMover& mover : movers_) {
            mover.~LiveMover();
        }
        release(allocator_, movers_.data(), movers_.size_bytes());
    }

    [[nodiscard]] static Result<LiveMovers> create(std::size_t count, Allocator allocator) {
        LiveMovers made;
        if (count != 0) {
            auto* const memory = static_cast<LiveMover*>(acquire(allocator, count * sizeof(LiveMover)));
            if (memory == nullptr) {
                return Error{ErrorCode::out_of_memory, "no memory for ", count, " kinds of mover"};
            }
            for (std::size_t i = 0; i < count; ++i) {
                ::new (memory + i) LiveMover;
            }
            made.allocator_ = allocator;
            made.movers_ = {memory, count};
        }
        return made;
    }

    [[nodiscard]] std::span<LiveMover> all() { return movers_; }
    [[nodiscard]] std::span<const LiveMover> all() const { return movers_; }

private:
    void swap(LiveMovers& other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(movers_, other.movers_);
    }

    Allocator allocator_{};
    std::span<LiveMover> movers_{};
};

/// Views of the parts of a `LIVE` chunk. All are empty for a map that has none.
struct SavedGame {
    struct Kind {
        Grid<const std::uint8_t> weights{};
        std::span<const std::byte> links{};
    };

    bool is_present = false;
    std::span<const std::byte> blockers{};
    std::span<const std::byte> fog{};
    std::span<const std::byte> spread{};
    std::array<Kind, max_mover_kinds> kinds{};
};

/// A snapshot's record of one kind of mover.
struct SavedMover {
    std::size_t own_links = 0;
    std::size_t links = 0;
    std::size_t search_bytes = 0;
    std::size_t goals = 0;
    std::optional<std::uint64_t> landmarks_digest{};

    /// A search knows its indexes by where they lie, which is elsewhere on another map.
    const LandmarkCosts* landmarks = nullptr;
    const JumpRun* jumps = nullptr;
};

} // namespace elevation::detail
