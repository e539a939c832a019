#include "proposer.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

namespace elevation::detail::simplify {

void Proposer::clear() {
    vertices_.clear();
    pins_.clear();
}

void Proposer::add(Vertex vertex, bool pinned) {
    if (pinned) {
        pins_.push_back(static_cast<std::uint32_t>(vertices_.size()));
    }
    vertices_.push_back(vertex);
}

/// Heights are squashed until every slope is gentle, so that a distance from a plane is a vertical one. Places are
/// shaken a little, so that meshoptimizer takes half of the triangles along a line of the grid as folded, and avoids
/// them.
double Proposer::place_vertices() {
    const Vertex first = vertices_.front();
    double relief = 1e-30;
    std::int32_t reach = 1;
    for (const Vertex vertex : vertices_) {
        relief = std::max(relief, std::abs(double{vertex.height} - first.height));
        reach = std::max({reach, std::abs(vertex.x - first.x), std::abs(vertex.y - first.y)});
    }
    const double squash = reach / relief / 64;
    const auto shaken = [this](std::int32_t place) {
        return static_cast<float>(place + random_.between(-100, 100) * 1e-5);
    };
    positions_.clear();
    for (const Vertex vertex : vertices_) {
        positions_.push_back({shaken(vertex.x - first.x), shaken(vertex.y - first.y),
                              static_cast<float>((double{vertex.height} - first.height) * squash)});
    }
    return squash;
}

void Proposer::propose(std::span<const Triangle> triangles, double max_error, std::vector<Triangle>& fewer) {
    fewer.clear();
    if (triangles.empty()) {
        return;
    }
    const double squash = place_vertices();
    indices_.clear();
    for (const Triangle triangle : triangles) {
        indices_.insert(indices_.end(), triangle.begin(), triangle.end());
    }
    // The vertices of an open edge are kept, so a pin is a triangle with no area that hangs from its vertex.
    for (const std::uint32_t pin : pins_) {
        const Float3 at = positions_[pin];
        const auto spare = static_cast<std::uint32_t>(positions_.size());
        positions_.insert(positions_.end(), {{at.x + 0.25F, at.y, at.z}, {at.x + 0.5F, at.y, at.z}});
        indices_.insert(indices_.end(), {pin, spare, spare + 1});
    }
    const float* const floats = &positions_.front().x;
    const double extent = meshopt_simplifyScale(floats, positions_.size(), sizeof(Float3));
    // Its estimate is too high at times, too. With more than a seventh dropped, changes run together and fail together.
    const double allowed = std::clamp(2 * max_error * squash / extent, 1e-5, 1.0);
    const std::size_t dropped = triangles.size() / 7 + 1;
    const std::size_t count = meshopt_simplify(indices_.data(), indices_.data(), indices_.size(), floats,
                                               positions_.size(), sizeof(Float3), indices_.size() - 3 * dropped,
                                               static_cast<float>(allowed), meshopt_SimplifyLockBorder, nullptr);
    for (std::size_t i = 0; i < count; i += 3) {
        if (std::max({indices_[i], indices_[i + 1], indices_[i + 2]}) < vertices_.size()) {
            fewer.push_back({indices_[i], indices_[i + 1], indices_[i + 2]});
        }
    }
}

} // namespace elevation::detail::simplify
