#pragma once

#include <elevation/world/page_key.hpp>

namespace elevation {

/// The numbers never change.
enum class PageEventKind : std::uint8_t {
    loaded = 0,
    unloaded = 1, ///< It left the range or was deleted.
    changed = 2,  ///< It was edited, or its border was, or a neighbour came or went.
    damaged = 3,  ///< It could not be read. The rest of the world carries on without it.
    unsaved = 4,  ///< It could not be saved, so it stays loaded, edits and all.
};

struct PageEvent {
    PageEventKind kind = PageEventKind::loaded;
    PageKey key{};
    Rect area{}; ///< The page's tiles, in the world. Of a change, only those whose mesh may differ.

    friend constexpr bool operator==(const PageEvent&, const PageEvent&) = default;
};

/// What one call of `World::stream` did.
struct StreamReport {
    std::span<const PageEvent> events{}; ///< Since the call before, in order. They last until the next call.
    std::size_t pending = 0;             ///< Pages in range that are still to be loaded.
    Status trouble{};                    ///< The cause of the first `damaged` or `unsaved` event.
};

} // namespace elevation
