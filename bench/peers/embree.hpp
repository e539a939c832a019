#pragma once

#include <elevation/surface/mesh.hpp>

#include "harness/contest.hpp"

#include <memory>

namespace elevation::bench {

/// Embree on one thread, with a mesh's own triangles. Each list holds a peer for every setting worth trying: triangles
/// and quads, each build quality, and with and without AVX-512. Without Embree, they are empty.
class Embree {
public:
    enum class Rays : std::uint8_t { one_by_one, scattered, coherent };

    explicit Embree(const Mesh& mesh);
    Embree(const Embree&) = delete;
    Embree& operator=(const Embree&) = delete;
    ~Embree();

    /// Each writes the distance along each ray, which has a length of one, or infinity for a miss. The rays are laid
    /// out as Embree wants them beforehand, and come in whole packets of 16.
    [[nodiscard]] std::vector<Peer> pickers(std::span<const Ray> rays, Rays kind, std::span<float> distances);

    [[nodiscard]] std::vector<Peer> builders();

    /// The bytes of the smallest scene, without the vertices and indices that it shares with us; 0 without Embree.
    [[nodiscard]] double smallest_scene(bool may_use_avx512);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace elevation::bench
