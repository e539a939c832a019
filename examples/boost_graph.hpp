#pragma once

// Baked exits as a graph for Boost.Graph. Copy this file: it needs only the two libraries.
//
// `ExitsGraph` is a view that stores no edge, so it follows the exits as they are baked again. It models IncidenceGraph
// and VertexListGraph, and has the `vertex_index` and `edge_weight` properties that `astar_search`,
// `dijkstra_shortest_paths` and `breadth_first_search` look for. In Boost 1.74, `astar_search` compiles only if its
// named parameters include a visitor.

#include <elevation/tiers/graph.hpp>

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/iterator_facade.hpp>
#include <boost/property_map/property_map.hpp>

#include <bit>
#include <utility>

namespace elevation::example {

struct ExitsGraph {
    Grid<const std::uint8_t> exits;

    /// Tiles are numbered row by row from the south.
    using vertex_descriptor = std::size_t;

    struct Edge {
        vertex_descriptor source = 0;
        vertex_descriptor target = 0;
        std::uint32_t cost = 0;

        friend bool operator==(const Edge&, const Edge&) = default;
    };

    /// `tile` is on the map.
    [[nodiscard]] vertex_descriptor vertex_at(Tile tile) const {
        return static_cast<std::size_t>(tile.y) * static_cast<std::size_t>(exits.width()) +
               static_cast<std::size_t>(tile.x);
    }

    [[nodiscard]] Tile tile_of(vertex_descriptor vertex) const {
        const auto number = static_cast<std::int32_t>(vertex);
        return {number % exits.width(), number / exits.width()};
    }

    class EdgeIterator : public boost::iterator_facade<EdgeIterator, Edge, boost::forward_traversal_tag, Edge> {
    public:
        EdgeIterator() = default;
        EdgeIterator(const ExitsGraph& graph, vertex_descriptor source, Steps steps)
            : graph_(&graph), source_(source), steps_(steps) {}

    private:
        friend class boost::iterator_core_access;

        [[nodiscard]] Edge dereference() const { return {source_, graph_->vertex_at((*steps_).to), (*steps_).cost}; }
        [[nodiscard]] bool equal(const EdgeIterator& other) const { return steps_ == other.steps_; }
        void increment() { ++steps_; }

        const ExitsGraph* graph_ = nullptr;
        vertex_descriptor source_ = 0;
        Steps steps_;
    };

    struct Traversal : boost::incidence_graph_tag, boost::vertex_list_graph_tag {};

    using edge_descriptor = Edge;
    using out_edge_iterator = EdgeIterator;
    using vertex_iterator = boost::counting_iterator<vertex_descriptor>;
    using traversal_category = Traversal;
    using directed_category = boost::directed_tag; ///< Each step is an edge from both of its ends.
    using edge_parallel_category = boost::disallow_parallel_edge_tag;
    using vertices_size_type = std::size_t;
    using degree_size_type = std::size_t;

    static vertex_descriptor null_vertex() { return SIZE_MAX; }
};

inline std::size_t num_vertices(const ExitsGraph& graph) { return graph.exits.size().area(); }

inline std::pair<ExitsGraph::vertex_iterator, ExitsGraph::vertex_iterator> vertices(const ExitsGraph& graph) {
    return {ExitsGraph::vertex_iterator{0}, ExitsGraph::vertex_iterator{num_vertices(graph)}};
}

inline std::pair<ExitsGraph::EdgeIterator, ExitsGraph::EdgeIterator> out_edges(std::size_t vertex,
                                                                               const ExitsGraph& graph) {
    const Steps steps = steps_from(graph.exits, graph.tile_of(vertex));
    return {{graph, vertex, steps.begin()}, {graph, vertex, steps.end()}};
}

inline std::size_t out_degree(std::size_t vertex, const ExitsGraph& graph) {
    return static_cast<std::size_t>(std::popcount(steps_from(graph.exits, graph.tile_of(vertex)).exits()));
}

inline std::size_t source(const ExitsGraph::Edge& edge, const ExitsGraph& /*graph*/) { return edge.source; }
inline std::size_t target(const ExitsGraph::Edge& edge, const ExitsGraph& /*graph*/) { return edge.target; }

struct StepCosts {
    using key_type = ExitsGraph::Edge;
    using value_type = std::uint32_t;
    using reference = std::uint32_t;
    using category = boost::readable_property_map_tag;
};

inline std::uint32_t get(StepCosts /*map*/, const ExitsGraph::Edge& edge) { return edge.cost; }
inline StepCosts get(boost::edge_weight_t /*tag*/, const ExitsGraph& /*graph*/) { return {}; }
inline boost::identity_property_map get(boost::vertex_index_t /*tag*/, const ExitsGraph& /*graph*/) { return {}; }

/// The heuristic for `astar_search`.
struct EstimateTo {
    ExitsGraph graph;
    Tile goal;

    std::uint32_t operator()(std::size_t vertex) const { return walk_estimate(graph.tile_of(vertex), goal); }
};

} // namespace elevation::example

template <>
struct boost::property_map<elevation::example::ExitsGraph, boost::edge_weight_t> {
    using type = elevation::example::StepCosts;
    using const_type = type;
};

template <>
struct boost::property_map<elevation::example::ExitsGraph, boost::vertex_index_t> {
    using type = boost::identity_property_map;
    using const_type = type;
};
