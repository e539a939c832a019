#pragma once

#include <elevation/live/live_map.hpp>

#include "ground.hpp"
#include "maps.hpp"
#include "paths.hpp"
#include "sight.hpp"
#include "spread.hpp"
#include "surface.hpp"
#include "travel.hpp"

#include <memory>

namespace elevation::c {

template <class Owner, class T>
std::optional<Owner> lent_unless_null(const T* value) {
    return value == nullptr ? std::nullopt : std::optional{lent<Owner>(*value)};
}

/// The handles to what a live map keeps for one kind of mover.
struct LentKind {
    LentKind(LiveMap& live, std::size_t kind);

    Mover view; ///< Taken again after each edit, since it points to links only while there are some.
    ElvMover mover = lent<ElvMover>(view);
    std::optional<ElvRegions> regions;
    std::optional<ElvLandmarks> landmarks;
    std::optional<ElvJumpPoints> jump_points;
    std::optional<ElvReachability> reachability;
    std::optional<ElvPathSearch> search;
};

/// One for each kind. They never move, since C holds pointers to them.
class LentKinds {
public:
    LentKinds() = default;
    LentKinds(const LentKinds&) = delete;
    LentKinds(LentKinds&&) = delete;
    LentKinds& operator=(const LentKinds&) = delete;
    LentKinds& operator=(LentKinds&&) = delete;
    ~LentKinds() { std::destroy(made_.begin(), made_.end()); }

    [[nodiscard]] Status lend(LiveMap& live, Allocator allocator);
    [[nodiscard]] std::span<LentKind> all() const { return made_; }

private:
    Buffer<std::byte> memory_;
    std::span<LentKind> made_;
};

} // namespace elevation::c

struct ElvLiveMap : elevation::c::Handle<elevation::LiveMap> {
    ElvMap bare_map = elevation::c::lent<ElvMap>(value.terrain());
    ElvPickIndex pick_index = elevation::c::lent<ElvPickIndex>(value.pick_index());
    ElvFog fog = elevation::c::lent<ElvFog>(value.fog());
    ElvSpread spread = elevation::c::lent<ElvSpread>(value.spread());
    std::optional<ElvHistory> history = elevation::c::lent_unless_null<ElvHistory>(value.history());
    elevation::c::LentKinds kinds{};
};
