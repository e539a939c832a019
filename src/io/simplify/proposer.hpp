#pragma once

#include <elevation/detail/base/random.hpp>

#include "full_ground.hpp"

#include <vector>

namespace elevation::detail::simplify {

/// Asks meshoptimizer to take a few triangles out of a small mesh, and to keep its outline.
class Proposer {
public:
    void clear();

    /// The next vertex of the mesh. One that is `pinned` stays.
    void add(Vertex vertex, bool pinned);

    /// Nothing is promised of `fewer`, but that its vertices are among those added.
    void propose(std::span<const Triangle> triangles, double max_error, std::vector<Triangle>& fewer);

private:
    /// Returns the factor on heights.
    double place_vertices();

    Random random_{2};
    std::vector<Vertex> vertices_;
    std::vector<std::uint32_t> pins_;
    std::vector<Float3> positions_;
    std::vector<std::uint32_t> indices_;
};

} // namespace elevation::detail::simplify
