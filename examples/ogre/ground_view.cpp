#include "ground_view.hpp"

#include "common/must.hpp"

#include <OgreGpuProgramManager.h>
#include <OgreManualObject.h>
#include <OgreSceneManager.h>

namespace example {

using program::must;

namespace {

constexpr std::int32_t chunk_side = 32;
constexpr std::int32_t longest_shadow = 10;
constexpr Vector3 towards_sun{-0.78, -0.22, 0.58};

} // namespace

GroundView::GroundView(Ogre::SceneManager& scene, const LiveMap& map, Workspace& workspace)
    : map_(map), workspace_(workspace), size_(map.size()),
      rays_per_side_(std::clamp(1024 / std::max(size_.width, size_.height), 1, 4)),
      tiles_("tiles", size_, Ogre::PF_FLOAT32_RGBA),
      sunlight_("sunlight", {size_.width * rays_per_side_, size_.height * rays_per_side_}, Ogre::PF_R8),
      fog_("fog", size_, Ogre::PF_R8), shades_(size_.area()) {
    Ogre::GpuProgramManager::getSingleton().getSharedParameters("Sky")->setNamedConstant(
        "towards_sun", to_ogre(towards_sun).normalisedCopy());
    for (std::int32_t y = 0; y < size_.height; y += chunk_side) {
        for (std::int32_t x = 0; x < size_.width; x += chunk_side) {
            chunks_.push_back({Rect::at({x, y}, {chunk_side, chunk_side}), scene.createManualObject()});
            scene.getRootSceneNode()->createChildSceneNode()->attachObject(chunks_.back().object);
        }
    }
}

std::size_t GroundView::update(const LiveChanges& changes) {
    std::size_t meshed = 0;
    for (const Chunk& chunk : chunks_) {
        if (changes.meshes.meets(chunk.area)) {
            mesh(chunk);
            ++meshed;
        }
    }
    for (const Rect dirty : changes.tiles) {
        describe_tiles(dirty);
        cast_shadows(dirty.grown(longest_shadow).clipped(Rect::of(size_)));
    }
    return meshed;
}

void GroundView::show_fog(FogShades shades) {
    must(map_.fog().write(0, {shades_.data(), size_}, workspace_, shades));
    fog_.upload(Rect::of(size_), shades_.data());
}

void GroundView::mesh(const Chunk& chunk) {
    const MeshOptions options{.area = chunk.area, .frame = frame};
    const MeshSize size = must(mesh_size(map_.surface(), workspace_, options));
    positions_.resize(size.vertices);
    normals_.resize(size.vertices);
    indices_.resize(size.indices());
    must(write_mesh(map_.surface(), {positions_, normals_, indices_}, workspace_, options));

    chunk.object->clear();
    chunk.object->begin("Ground");
    for (std::size_t i = 0; i < size.vertices; ++i) {
        chunk.object->position(as_ogre(positions_[i]));
        chunk.object->normal(as_ogre(normals_[i]));
    }
    for (const std::uint32_t index : indices_) {
        chunk.object->index(index);
    }
    chunk.object->end();
}

void GroundView::describe_tiles(Rect area) {
    const Tiers tiers = map_.tiers();
    const auto flag = [](bool set) { return set ? 1.0F : 0.0F; };
    const Surface surface = map_.surface();
    std::vector<std::array<float, 4>> texels;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            texels.push_back({static_cast<float>(under(surface, centre_of({x, y})).z), flag(tiers.is_ramp({x, y})),
                              flag(!tiers.stopped_by(blocked_by::obstacle).is_open({x, y})),
                              flag(!tiers.stopped_by(blocked_by::water).is_open({x, y}))});
        }
    }
    tiles_.upload(area, texels.data());
}

/// A texel is lit if a pick from it towards the sun meets nothing.
void GroundView::cast_shadows(Rect area) {
    const Surface surface = map_.surface();
    const std::int32_t side = rays_per_side_;
    const Rect texels{area.x0 * side, area.y0 * side, area.x1 * side, area.y1 * side};
    std::vector<std::uint8_t> light;
    std::vector<Ray> rays;
    std::vector<Hit> hits(static_cast<std::size_t>(texels.size().width));
    for (std::int32_t y = texels.y0; y < texels.y1; ++y) {
        rays.clear();
        for (std::int32_t x = texels.x0; x < texels.x1; ++x) {
            rays.push_back({under(surface, {(x + 0.5) / side, (y + 0.5) / side}) + Vector3{0, 0, 0.05}, towards_sun});
        }
        must(pick(surface, map_.pick_index(), rays, hits, workspace_, {.max_distance = longest_shadow}));
        for (const Hit& hit : hits) {
            light.push_back(hit ? 0 : 255);
        }
    }
    sunlight_.upload(texels, light.data());
}

} // namespace example
