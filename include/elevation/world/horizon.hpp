#pragma once

#include <elevation/detail/world/horizon_levels.hpp>
#include <elevation/surface/frustum.hpp>
#include <elevation/world/world.hpp>

namespace elevation {

/// The ground where a world has no page, for one that makes its pages as it goes. It owns nothing.
struct HorizonSource {
    void* context = nullptr;

    /// Fills `out` with the height in tiles of every `step`th corner from `origin` on, or `missing_height`. `step` is a
    /// power of two up to 128, and divides `origin`. A corner must get the same bits at every step, so sample the
    /// ground and do not average it. After a failure, such as `busy`, the next `Horizon::stream` asks again.
    Status (*fill)(void* context, Corner origin, std::int32_t step, CornerGrid<float> out,
                   Workspace& workspace) = nullptr;

    /// Calls `function(origin, step, out, workspace)`. It must stay where it is.
    template <class Function>
    [[nodiscard]] static HorizonSource of(Function& function) {
        return {
            const_cast<std::remove_const_t<Function>*>(&function),
            [](void* self, Corner origin, std::int32_t step, CornerGrid<float> out, Workspace& workspace) -> Status {
                return (*static_cast<Function*>(self))(origin, step, out, workspace);
            }};
    }
};

struct HorizonOptions {
    double distance = 8192;        ///< All ground nearer than this to the eye is drawn; 1 to 131,072 tiles.
    std::int32_t patch_quads = 32; ///< Quads along a side of the static patch: 8, 16, 32 or 64.
    double detail_distance = 256;  ///< Where full detail ends; 1 to 16,384 tiles. Each doubling halves the detail.
    double morph_share = 0.35;     ///< The outer part of each band over which it blends into the next: 0.05..0.9.
    HorizonSource source{};        ///< With none, there is no ground where there is no page.
    Limits limits{};               ///< A texture takes about 69 kB.
};

/// One instance of the static patch, laid out for a GPU buffer. It starts as a `LodPatch` does.
struct HorizonPatch {
    Corner origin{};       ///< Its south-west corner, in the world.
    std::int32_t step = 1; ///< Tiles per quad: 1 at full detail, then 2, 4 and so on to 128.
    float morph_start = 0; ///< The distance from the eye, seen from above, where its odd vertices begin to slide,
    float morph_end = 0;   ///< and where they arrive on the even ones. In tiles.
    std::uint32_t texture = 0;
    Corner texel{}; ///< Where in that texture the height of `origin` is. A quad is one texel.

    friend constexpr bool operator==(const HorizonPatch&, const HorizonPatch&) = default;
};

/// Texels to upload again.
struct HorizonChange {
    std::uint32_t texture = 0;
    Rect texels{};
};

/// What one call of `Horizon::stream` did.
struct HorizonReport {
    std::span<const HorizonChange> changes{}; ///< At most one a texture. They last until the next call.
    std::size_t pending = 0;                  ///< Textures that are still to be made, and edits still to be shown.
    Status trouble{};                         ///< The first damaged page, or failure of the source.
};

/// A `World` as far as the eye sees, in a fixed amount of memory: level of detail across pages, by CDLOD (Strugar,
/// 2009). It keeps small textures of heights around the eye, each level at every second corner of the one before, and
/// chooses where to draw one static patch. Patches never crack, whatever has or has not arrived.
///
/// It is a heightmap, so a cliff becomes a slope: a corner has the highest level of the tiles around it, and is missing
/// if they are all holes. Only `create` allocates. Const calls are safe side by side.
class Horizon {
public:
    /// 128 quads, and one more on each side so that normals have no seam.
    static constexpr Size texture_size{detail::horizon_texels, detail::horizon_texels};

    Horizon() = default;

    [[nodiscard]] ELEVATION_API static Result<Horizon> create(const HorizonOptions& options = {},
                                                              Allocator allocator = {});

    /// Moves the eye, shows every change to `world` since the last call, saved or not, and makes the textures that are
    /// missing, coarsest first. Each page that it reads for those, and each that it finishes, spends one of `budget`.
    /// Where the storage has no coarse pages it reads the pages themselves, and the world's next commit stores some.
    /// Only a bad argument is an error. A horizon follows one world: `clear` it before passing another.
    [[nodiscard]] ELEVATION_API Result<HorizonReport> stream(World& world, Point2 eye, Workspace& workspace,
                                                             std::size_t budget = SIZE_MAX);

    /// Forgets all the ground. Call it if the source's has changed.
    ELEVATION_API void clear();

    /// Writes the patches that cover the ground in `frustum`, nearer ones mostly first, and returns their number.
    /// `max_patches()` is always room enough; with too little, the error says how many there are.
    [[nodiscard]] ELEVATION_API Result<std::size_t> select(const Frustum& frustum, std::span<HorizonPatch> out) const;

    /// Where vertex (`column`, `row`) of a patch from the last `select` is drawn: what the vertex shader computes.
    /// z is missing where there is no ground.
    [[nodiscard]] ELEVATION_API Point3 vertex(const HorizonPatch& patch, std::int32_t column, std::int32_t row) const;

    /// The first of the triangles that are drawn, from either side. `World::pick` is exact where pages are loaded.
    [[nodiscard]] ELEVATION_API Picked pick(const Ray& ray, const PickOptions& options = {}) const;

    /// Heights in tiles, of `texture_size`: one layer of an R32F array. Absent from `texture_count()` on.
    [[nodiscard]] CornerGrid<const float> texture(std::uint32_t index) const {
        return index < texture_count() ? levels_.heights_of(index) : CornerGrid<const float>{};
    }

    /// Nearer than this to the eye, every corner is drawn where it lies. So a page that is wholly nearer can be drawn
    /// as a mesh in place of its patches. It is less while textures are pending.
    [[nodiscard]] double exact_distance() const {
        return detail::clamped<double>(levels_.bands[0].morph_start, 0, levels_.distance);
    }

    [[nodiscard]] std::uint32_t texture_count() const { return static_cast<std::uint32_t>(levels_.textures.size()); }
    [[nodiscard]] ELEVATION_API std::size_t max_patches() const;
    [[nodiscard]] std::int32_t patch_quads() const { return levels_.patch_quads; }

private:
    detail::HorizonLevels levels_;
    detail::HorizonWork work_;
    HorizonSource source_{};
    Buffer<HorizonChange> changes_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/horizon.ipp>
#include <elevation/detail/world/horizon_streaming.ipp>
#endif
