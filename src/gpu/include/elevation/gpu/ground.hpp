#pragma once

#include <elevation/gpu/texture.hpp>
#include <elevation/surface/lod.hpp>

namespace elevation::gpu {

struct Camera {
    Point3 eye{}; ///< In the map's space; within 10⁹ tiles of its origin.

    /// Takes a point of the engine to WebGPU's clip space, row by row, as for `Frustum::of_matrix`.
    std::array<double, 16> matrix{};
    Frame frame{};

    /// At `gaze.origin`, with north or the sky at the top. `degrees` is the angle from the picture's top to its bottom.
    /// Depth is 0 at a tenth of a tile, and nears 1 far away.
    [[nodiscard]] static Result<Camera> perspective(const Ray& gaze, double degrees, Size pixels);
};

/// A layer with a value at each corner or at each tile, and how much of its colour shows: 0 to 1. Absent: none.
struct Tint {
    Texture<float> layer{};
    double strength = 0.7;
};

/// Tints are laid on in the order slope, buildability, wetness, pollution.
struct GroundLook {
    Float3 colour{0.55F, 0.62F, 0.42F}; ///< Of bare ground: red, green and blue in sRGB, from 0 to 1.
    Vector3 sun{-1, 1, 1.5};            ///< Toward it, in the map's space.

    Tint slope{};        ///< In percent. It shows `colour_of` each slope class.
    Tint buildability{}; ///< Red at 0, and green at 1.
    Tint wetness{};      ///< Clear at `dry_at`, and blue at `wet_at`.
    Tint pollution{};    ///< Clear at 0, and purple at 1.
    double dry_at = 0;   ///< These suit metres of water. For a water table, try 3 and 0.
    double wet_at = 1;

    double contour_interval = 0;   ///< In the unit of the heights. Every fifth is bolder. 0: none.
    double grid_tiles = 0;         ///< Between the lines of the construction grid. 0: none.
    Texture<std::uint8_t> holes{}; ///< Non-zero for each tile that is not drawn.
};

/// The attachments of the render passes that a `Ground` is drawn in.
struct GroundTarget {
    WGPUTextureFormat colour = WGPUTextureFormat_RGBA8Unorm; ///< An sRGB or a float format gets linear light.
    WGPUTextureFormat depth = WGPUTextureFormat_Depth32Float;
    WGPUCompareFunction nearer = WGPUCompareFunction_Less; ///< Greater, with reversed depth.
    std::uint32_t samples = 1;
};

/// Draws a heightmap with level of detail. The GPU chooses the patches and draws them, and nothing comes back.
/// It serves one camera for each submission of the engine's: a second view needs a second `create`, since copies share
/// all.
class Ground {
public:
    Ground() = default;

    /// `heights` are the corners that `tree` was made from. They are shared, so a change to them shows.
    [[nodiscard]] static Result<Ground> create(const Texture<float>& heights, const LodTree& tree,
                                               const GroundTarget& target = {});

    /// Follows `LodTree::update`.
    [[nodiscard]] Status update(const LodTree& tree);

    /// Submits the choice of patches for a frame. Call it before the engine submits the pass that draws them.
    [[nodiscard]] Status prepare(const Camera& camera, const GroundLook& look = {});

    /// Records one indirect draw. It leaves the pass's pipeline, bind group 0, vertex buffer 0 and index buffer set.
    [[nodiscard]] Status draw(WGPURenderPassEncoder pass) const;

    /// Draws into a picture of its own, and returns red, green, blue and alpha, the top row first. The sky is clear.
    /// The target must have one sample, and RGBA8 for its colour.
    [[nodiscard]] Result<Buffer<std::uint8_t>> render(Size pixels, Allocator allocator = {}) const;

    /// What `prepare` chose, for tests and tools. It equals `LodTree::select`, unless a cell lies within a float's
    /// rounding of the frustum or of the end of a band. Either choice then leaves no crack.
    [[nodiscard]] Result<Buffer<LodPatch>> read_patches(Allocator allocator = {}) const;

private:
    struct State;

    std::shared_ptr<State> state_;
};

} // namespace elevation::gpu
