// Routes a unit between two starts with Boost.Graph's A*, through the adapter in boost_graph.hpp.

#include <fmt/format.h>

#if __has_include(<boost/graph/astar_search.hpp>)

#include "boost_graph.hpp"

#include <elevation/elevation.hpp>

#include "common/must.hpp"

#include <boost/graph/astar_search.hpp>

namespace {

using namespace elevation;
using example::ExitsGraph;
using program::must;

/// Boost's searches end early only by an exception.
struct Arrived {};

struct StopAt : boost::default_astar_visitor {
    std::size_t goal;

    void examine_vertex(std::size_t vertex, const ExitsGraph& /*graph*/) const {
        if (vertex == goal) {
            throw Arrived{};
        }
    }
};

void route(const ExitsGraph& graph, Tile start, Tile goal) {
    std::vector<std::uint32_t> cost(num_vertices(graph));
    std::vector<std::size_t> previous(num_vertices(graph));
    try {
        boost::astar_search(graph, graph.vertex_at(start), example::EstimateTo{graph, goal},
                            boost::visitor(StopAt{{}, graph.vertex_at(goal)})
                                .distance_map(cost.data())
                                .predecessor_map(previous.data()));
        fmt::print("there is no route\n");
    } catch (const Arrived&) {
        std::size_t steps = 0;
        for (std::size_t at = graph.vertex_at(goal); at != graph.vertex_at(start); at = previous[at]) {
            ++steps;
        }
        fmt::print("{} steps, at a cost of {}\n", steps, cost[graph.vertex_at(goal)]);
    }
}

} // namespace

int main() try {
    const Map map = must(generate({.seed = 7, .symmetry = Symmetry::rotate2}));
    Workspace workspace;
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
    must(bake_exits(map.tiers(), exits, workspace));
    route(ExitsGraph{exits}, map.starts[0].tile, map.starts[1].tile);
    return 0;
} catch (const std::exception& failure) {
    fmt::print(stderr, "boost_graph: {}\n", failure.what());
    return 1;
}

#else

int main() { fmt::print("skipped: Boost's headers are not installed\n"); }

#endif
