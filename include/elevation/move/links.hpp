#pragma once

// Edges that are not steps: a jump down, a lift, a portal, the landing of a bridge.

#include <elevation/core/workspace.hpp>
#include <elevation/move/place.hpp>

namespace elevation {

/// Values of `Link::kind`.
namespace link_kind {
inline constexpr std::uint32_t plain = 0;
inline constexpr std::uint32_t jump = 1;    ///< Up or down a cliff.
inline constexpr std::uint32_t landing = 2; ///< A step onto a deck, or off it.
inline constexpr std::uint32_t user = 16;   ///< This and all above it are the game's own.
} // namespace link_kind

inline constexpr std::uint32_t max_link_cost = INT32_MAX;

/// A one-way edge between any two places. A way there and back is two links.
/// A mover can take it while it has room to stand at both ends, so a building on either end closes it.
struct Link {
    Place from{};
    Place to{};
    std::uint32_t cost = 0;                ///< 0..`max_link_cost`. No weight and no climb is added to it.
    std::uint32_t kind = link_kind::plain; ///< Tells the game what to animate, and `Links::replace` what to remove.

    friend constexpr bool operator==(const Link&, const Link&) = default;
};

/// Whether `Links` for a map of `size` tiles would take it: both ends are on the map, and the cost is in range.
[[nodiscard]] ELEVATION_API Status validate(const Link& link, Size size);

/// A summary of the links that cost less than the walk between their ends would over open ground.
struct Shortcuts {
    Rect starts{}; ///< Empty if there are none.
    Rect ends{};
    std::uint32_t least_cost = max_link_cost;

    friend constexpr bool operator==(const Shortcuts&, const Shortcuts&) = default;
};

namespace detail {

/// Links in the order of one of their ends, with a directory of the tiles where that end lies.
template <Place Link::*End>
struct LinksByEnd {
    /// Sixty-four tiles that follow each other, row by row.
    struct Run {
        std::uint64_t has_link = 0;
        std::uint32_t first = 0; ///< The first link of these tiles, or of later ones.
    };

    Buffer<Link> links;
    Buffer<Run> runs; ///< With one more after the last tile.

    [[nodiscard]] ELEVATION_INLINE bool has(std::size_t tile) const {
        return ((runs[tile / 64].has_link >> (tile % 64)) & 1U) != 0;
    }

    [[nodiscard]] std::span<const Link> at(Place place, std::size_t tile) const {
        const Link* first = links.data() + runs[tile / 64].first;
        const Link* const last = links.data() + runs[tile / 64 + 1].first;
        for (std::ptrdiff_t count = last - first; count > 0;) {
            const Place middle = first[count / 2].*End;
            const bool before = middle.tile.y != place.tile.y   ? middle.tile.y < place.tile.y
                                : middle.tile.x != place.tile.x ? middle.tile.x < place.tile.x
                                                                : middle.deck < place.deck;
            first += before ? count / 2 + 1 : 0;
            count = before ? count - count / 2 - 1 : count / 2;
        }
        const Link* end = first;
        while (end != last && end->*End == place) {
            ++end;
        }
        return {first, static_cast<std::size_t>(end - first)};
    }
};

} // namespace detail

/// The links of one kind of mover, sorted so that those of a place are found at once.
///
/// Their order depends on the links alone, and never on the order in which they were given, so lockstep peers agree.
/// It takes 64 bytes a link and half a byte a tile. A default or moved-from object has no tiles and no links.
class Links {
public:
    Links() = default;

    /// For a map of `size` tiles. An end off the map, or a cost over `max_link_cost`, is an error.
    [[nodiscard]] static ELEVATION_API Result<Links> create(Size size, std::span<const Link> links = {},
                                                            Allocator allocator = {});

    /// Makes room for `count` links in all. Edits allocate only to hold more than that.
    [[nodiscard]] ELEVATION_API Status reserve(std::size_t count);

    /// Removes the links of `kind` that start in `area`, on any deck, and adds `links`, which may be of any kind and
    /// anywhere. Returns the rectangle around both ends of the links that came or went; one that stays is neither.
    [[nodiscard]] ELEVATION_API Result<Rect> replace(std::uint32_t kind, Rect area, std::span<const Link> links,
                                                     Workspace& workspace);

    [[nodiscard]] ELEVATION_PER_ISA Result<Rect> add(std::span<const Link> links, Workspace& workspace) {
        return replace(link_kind::plain, Rect{}, links, workspace);
    }

    /// What an edit that adds `count` links needs of a workspace.
    [[nodiscard]] static ELEVATION_API std::size_t scratch_bytes(std::size_t count);

    [[nodiscard]] Size size() const { return outward_.runs.empty() ? Size{} : size_; }

    /// Every link, by where it starts: row by row from the south, then by deck. Spans last until the next edit.
    [[nodiscard]] std::span<const Link> all() const { return {outward_.links.data(), outward_.links.size()}; }

    /// The same links, by where they end.
    [[nodiscard]] std::span<const Link> all_by_end() const { return {inward_.links.data(), inward_.links.size()}; }

    /// What a heuristic must allow for.
    [[nodiscard]] const Shortcuts& shortcuts() const { return shortcuts_; }

    /// Whether a link starts, or ends, at a tile, on any deck. Each reads one bit.
    [[nodiscard]] bool any_from(Tile tile) const { return size().contains(tile) && outward_.has(number_of(tile)); }
    [[nodiscard]] bool any_into(Tile tile) const { return size().contains(tile) && inward_.has(number_of(tile)); }

    /// The links that start, or end, at a place, whether they are open or not.
    [[nodiscard]] std::span<const Link> from(Place place) const {
        return any_from(place.tile) ? outward_.at(place, number_of(place.tile)) : std::span<const Link>{};
    }

    [[nodiscard]] std::span<const Link> into(Place place) const {
        return any_into(place.tile) ? inward_.at(place, number_of(place.tile)) : std::span<const Link>{};
    }

private:
    [[nodiscard]] std::size_t number_of(Tile tile) const {
        return static_cast<std::size_t>(tile.y) * static_cast<std::size_t>(size_.width) +
               static_cast<std::size_t>(tile.x);
    }

    detail::LinksByEnd<&Link::from> outward_;
    detail::LinksByEnd<&Link::to> inward_;
    Shortcuts shortcuts_{};
    Size size_{};
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/travel/links.ipp>
#endif
