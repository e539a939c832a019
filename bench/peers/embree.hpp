#pragma once

#include <elevation/surface/mesh.hpp>
#include <elevation/surface/view.hpp>

#include "harness/contest.hpp"

#include <memory>

namespace elevation::bench {

/// Embree on one thread, with a mesh's own triangles. Each list holds a peer for every setting worth trying: triangles
/// and quads, each build quality, and with and without AVX-512. Without Embree, they are empty.
class Embree {
public:
    enum class Rays : std::uint8_t { one_by_one, batch };

    explicit Embree(const Mesh& mesh);
    Embree(const Embree&) = delete;
    Embree& operator=(const Embree&) = delete;
    ~Embree();

    /// Each writes the distance along each ray, which has a length of one, or infinity for a miss. The rays are laid
    /// out as Embree wants them beforehand, and come in whole packets of 16.
    [[nodiscard]] std::vector<Peer> pickers(std::span<const Ray> rays, Rays kind, std::span<float> distances);

    /// Each writes the depth of every pixel of a view in perspective, row by row, or infinity for a miss. It makes the
    /// rays as it goes, in packets as square as they can be, which is quicker than reading them from memory. The
    /// picture's sides are multiples of 4. Only one band of 4 rows in `every` is traced.
    [[nodiscard]] std::vector<Peer> viewers(const CameraView& view, std::span<float> depths, std::int32_t every = 1);

    [[nodiscard]] std::vector<Peer> builders();

    /// The bytes of the smallest scene, without the vertices and indices that it shares with us; 0 without Embree.
    [[nodiscard]] double smallest_scene(bool may_use_avx512);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace elevation::bench
