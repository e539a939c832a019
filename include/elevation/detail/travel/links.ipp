#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/move/links.hpp>
#include <elevation/tiers/graph.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// A whole order, by one end first, so that equal sets of links are equal lists.
template <Place Link::*End>
struct LinkOrder {
    [[nodiscard]] static std::array<std::uint64_t, 3> key_of(const Link& link) {
        const auto packed = [](Place place) {
            return static_cast<std::uint64_t>(place.tile.y) << 32U | static_cast<std::uint64_t>(place.tile.x) << 16U |
                   static_cast<std::uint64_t>(place.deck);
        };
        return {packed(link.*End), packed(End == &Link::from ? link.to : link.from),
                std::uint64_t{link.cost} << 32U | link.kind};
    }

    [[nodiscard]] bool operator()(const Link& a, const Link& b) const { return key_of(a) < key_of(b); }
};

[[nodiscard]] inline Status require_links(std::span<const Link> links, Size size) {
    for (const Link& link : links) {
        ELEVATION_TRY(validate(link, size));
    }
    return {};
}

template <Place Link::*End>
void write_directory(LinksByEnd<End>& sorted, Size size) {
    std::size_t next = 0;
    for (std::size_t run = 0; run < sorted.runs.size(); ++run) {
        sorted.runs[run] = {0, static_cast<std::uint32_t>(next)};
        for (; next < sorted.links.size(); ++next) {
            const Tile tile = (sorted.links[next].*End).tile;
            const auto number = Size{size.width, tile.y}.area() + static_cast<std::size_t>(tile.x);
            if (number / 64 != run) {
                break;
            }
            sorted.runs[run].has_link |= std::uint64_t{1} << (number % 64);
        }
    }
}

/// Drops the links that `goes` picks, merges in `added`, and returns the rectangle around the difference.
/// There is room for the result.
template <Place Link::*End, class Goes>
Rect replace_links(LinksByEnd<End>& sorted, Size size, const Goes& goes, std::span<Link> added) {
    const LinkOrder<End> before;
    std::sort(added.begin(), added.end(), before);
    Rect changed{};
    const auto note = [&](const Link& link) {
        changed = changed.joined(Rect::at(link.from.tile)).joined(Rect::at(link.to.tile));
    };

    std::size_t kept = 0;
    std::size_t matched = 0;
    for (const Link& link : sorted.links) {
        if (!goes(link)) {
            sorted.links[kept++] = link;
            continue;
        }
        for (; matched < added.size() && before(added[matched], link); ++matched) {
            note(added[matched]);
        }
        if (matched < added.size() && added[matched] == link) {
            ++matched;
        } else {
            note(link);
        }
    }
    std::for_each(added.begin() + static_cast<std::ptrdiff_t>(matched), added.end(), note);

    static_cast<void>(sorted.links.resize(kept + added.size()));
    for (std::size_t left = added.size(); left > 0;) {
        Link& last = sorted.links[kept + left - 1];
        last = kept > 0 && before(added[left - 1], sorted.links[kept - 1]) ? sorted.links[--kept] : added[--left];
    }
    write_directory(sorted, size);
    return changed;
}

template <Place Link::*End>
[[nodiscard]] Status sort_links(LinksByEnd<End>& sorted, Size size, std::span<const Link> links, Allocator allocator) {
    sorted = {decltype(sorted.links){allocator}, decltype(sorted.runs){allocator}};
    ELEVATION_TRY(sorted.links.assign(links));
    ELEVATION_TRY(sorted.runs.resize(size.area() / 64 + 2));
    std::sort(sorted.links.begin(), sorted.links.end(), LinkOrder<End>{});
    write_directory(sorted, size);
    return {};
}

[[nodiscard]] inline Shortcuts shortcuts_among(std::span<const Link> links) {
    Shortcuts found;
    for (const Link& link : links) {
        if (link.cost < walk_estimate(link.from.tile, link.to.tile)) {
            found = {found.starts.joined(Rect::at(link.from.tile)), found.ends.joined(Rect::at(link.to.tile)),
                     smaller(found.least_cost, link.cost)};
        }
    }
    return found;
}

[[nodiscard]] inline Status require_link_count(std::size_t count) {
    if (count > INT32_MAX) {
        return Error{ErrorCode::too_large, count, " links are over the limit of ", INT32_MAX};
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status validate(const Link& link, Size size) {
    const auto fault = [&](ErrorCode code, const auto&... what) {
        return Error{code, "the link from ", link.from.tile, " to ", link.to.tile, what...};
    };
    if (!size.contains(link.from.tile) || !size.contains(link.to.tile)) {
        return fault(ErrorCode::invalid_argument, " has an end off the map of ", size);
    }
    for (const std::int32_t deck : {link.from.deck, link.to.deck}) {
        if (deck < 0 || deck > max_decks) {
            return fault(ErrorCode::invalid_argument, " has an end on deck ", deck, ", outside 0..", max_decks);
        }
    }
    if (link.cost > max_link_cost) {
        return fault(ErrorCode::too_large, " costs ", link.cost, ", over the limit of ", max_link_cost);
    }
    return {};
}

ELEVATION_API Result<Links> Links::create(Size size, std::span<const Link> links, Allocator allocator) {
    ELEVATION_TRY(detail::require_map_size(size));
    ELEVATION_TRY(detail::require_link_count(links.size()));
    ELEVATION_TRY(detail::require_links(links, size));
    Links made;
    made.size_ = size;
    ELEVATION_TRY(detail::sort_links(made.outward_, size, links, allocator));
    ELEVATION_TRY(detail::sort_links(made.inward_, size, links, allocator));
    made.shortcuts_ = detail::shortcuts_among(links);
    return made;
}

ELEVATION_API Status Links::reserve(std::size_t count) {
    ELEVATION_TRY(detail::require_made("Links", size()));
    ELEVATION_TRY(detail::require_link_count(count));
    ELEVATION_TRY(outward_.links.reserve(count));
    return inward_.links.reserve(count);
}

ELEVATION_API Result<Rect> Links::replace(std::uint32_t kind, Rect area, std::span<const Link> links,
                                          Workspace& workspace) {
    ELEVATION_TRY(detail::require_made("Links", size()));
    ELEVATION_TRY(detail::require_links(links, size_));
    detail::Scratch scratch{workspace};
    const std::span<Link> added{scratch.take<Link>(links.size()), links.size()};
    ELEVATION_TRY(scratch.status());
    std::copy(links.begin(), links.end(), added.begin());

    const auto goes = [&](const Link& link) { return link.kind == kind && area.contains(link.from.tile); };

    // Most edits change no link, and so need read only the rows of `area`.
    std::sort(added.begin(), added.end(), detail::LinkOrder<&Link::from>{});
    const auto is_south = [&](const Link& link) { return link.from.tile.y < area.y0; };
    std::size_t going = 0;
    bool alike = true;
    for (const Link* link = std::partition_point(outward_.links.begin(), outward_.links.end(), is_south);
         link != outward_.links.end() && link->from.tile.y < area.y1; ++link) {
        if (goes(*link)) {
            alike = alike && going < added.size() && added[going] == *link;
            ++going;
        }
    }
    if (alike && going == added.size()) {
        return Rect{};
    }

    const std::size_t count = all().size() - going + added.size();
    if (count > detail::smaller(outward_.links.capacity(), inward_.links.capacity())) {
        ELEVATION_TRY(reserve(count + count / 4));
    }
    detail::replace_links(inward_, size_, goes, added);
    shortcuts_ = detail::shortcuts_among(all_by_end());
    return detail::replace_links(outward_, size_, goes, added);
}

ELEVATION_API std::size_t Links::scratch_bytes(std::size_t count) { return detail::Scratch::bytes_for<Link>(count); }

} // namespace elevation
