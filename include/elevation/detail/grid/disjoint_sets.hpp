#pragma once

#include <elevation/detail/base/arithmetic.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Union-find over the caller's array. No parent is greater than its child, so a set's root is its least member.
/// With `Labelled`, once the joining is done the caller may replace a parent with a label greater than every member,
/// and `root` stops at the first member that has one.
template <class Stored, bool Labelled = false>
struct DisjointSets {
    using Member = std::conditional_t<std::is_signed_v<Stored>, std::int32_t, std::uint32_t>;

    Stored* parent = nullptr;

    /// Puts each of the first `count` members in a set of its own.
    ELEVATION_INLINE void reset(Member count) const {
        for (Member member = 0; member < count; ++member) {
            parent[member] = static_cast<Stored>(member);
        }
    }

    [[nodiscard]] ELEVATION_INLINE Member root(Member member) const {
        while (parent[member] < member) {
            const Stored above = parent[member];
            member = parent[member] = Labelled ? smaller(parent[above], above) : parent[above];
        }
        return member;
    }

    /// Whether they were apart.
    ELEVATION_INLINE bool join(Member a, Member b) const {
        const Member root_a = root(a);
        const Member root_b = root(b);
        parent[larger(root_a, root_b)] = static_cast<Stored>(smaller(root_a, root_b));
        return root_a != root_b;
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA
