#pragma once

// The strongly connected components of a directed graph, by Tarjan's algorithm, without recursion.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

struct Arc {
    std::uint32_t from;
    std::uint32_t to;
};

/// Writes where each arc leads, so that those of node n are at `first[n]` up to `first[n + 1]`.
inline void list_by_start(std::span<const Arc> arcs, std::uint32_t nodes, std::uint32_t* first, std::uint32_t* ends) {
    std::fill_n(first, nodes + 1, 0U);
    for (const Arc arc : arcs) {
        ++first[arc.from];
    }
    for (std::uint32_t node = 0; node < nodes; ++node) {
        first[node + 1] += first[node];
    }
    for (const Arc arc : arcs) {
        ends[--first[arc.from]] = arc.to;
    }
}

/// A node whose arcs are being followed.
struct GroupCall {
    std::uint32_t node;
    std::uint32_t next_arc;
    std::uint32_t lowest; ///< The earliest visit that it can get back to.
};

inline std::size_t strong_groups_scratch_bytes(std::size_t nodes, std::size_t arcs) {
    return 3 * Scratch::bytes_for<std::uint32_t>(nodes + 1) + Scratch::bytes_for<std::uint32_t>(arcs) +
           Scratch::bytes_for<GroupCall>(nodes);
}

/// Numbers the components so that an arc between two leads to the lower, and returns how many there are.
inline Result<std::uint32_t> number_strong_groups(std::span<const Arc> arcs, std::span<std::uint32_t> group,
                                                  Workspace& workspace) {
    constexpr std::uint32_t none = UINT32_MAX;
    const auto nodes = static_cast<std::uint32_t>(group.size());
    Scratch scratch{workspace};
    std::uint32_t* const first = scratch.take<std::uint32_t>(group.size() + 1);
    std::uint32_t* const ends = scratch.take<std::uint32_t>(arcs.size());
    std::uint32_t* const visit = scratch.take<std::uint32_t>(nodes);
    std::uint32_t* const ungrouped = scratch.take<std::uint32_t>(nodes);
    GroupCall* const calls = scratch.take<GroupCall>(nodes);
    ELEVATION_TRY(scratch.status());
    list_by_start(arcs, nodes, first, ends);
    std::fill_n(visit, nodes, none);
    std::fill(group.begin(), group.end(), none);

    std::uint32_t visits = 0;
    std::uint32_t groups = 0;
    std::uint32_t waiting = 0;
    std::uint32_t depth = 0;
    const auto enter = [&](std::uint32_t node) {
        visit[node] = visits++;
        ungrouped[waiting++] = node;
        calls[depth++] = {node, first[node], visit[node]};
    };
    for (std::uint32_t root = 0; root < nodes; ++root) {
        if (visit[root] == none) {
            enter(root);
        }
        while (depth > 0) {
            GroupCall& call = calls[depth - 1];
            if (call.next_arc < first[call.node + 1]) {
                const std::uint32_t next = ends[call.next_arc++];
                if (visit[next] == none) {
                    enter(next);
                } else if (group[next] == none) {
                    call.lowest = smaller(call.lowest, visit[next]);
                }
                continue;
            }
            --depth;
            if (call.lowest != visit[call.node]) {
                calls[depth - 1].lowest = smaller(calls[depth - 1].lowest, call.lowest);
                continue;
            }
            while (group[call.node] == none) {
                group[ungrouped[--waiting]] = groups;
            }
            ++groups;
        }
    }
    return groups;
}

} // namespace elevation::detail::inline ELEVATION_ISA
