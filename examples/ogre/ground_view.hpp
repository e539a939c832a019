#pragma once

#include "space.hpp"
#include "texture.hpp"

#include <vector>

namespace example {

/// Draws the ground: a mesh for each chunk, and textures of what each tile is, where the sun falls and what is seen.
class GroundView {
public:
    GroundView(Ogre::SceneManager& scene, const LiveMap& map, Workspace& workspace);

    /// Returns how many chunks it meshed again.
    std::size_t update(const LiveChanges& changes);
    void show_fog(FogShades shades);

    [[nodiscard]] std::size_t chunk_count() const { return chunks_.size(); }

private:
    struct Chunk {
        Rect area;
        Ogre::ManualObject* object;
    };

    void mesh(const Chunk& chunk);
    void describe_tiles(Rect area);
    void cast_shadows(Rect area);

    const LiveMap& map_;
    Workspace& workspace_;
    Size size_;
    std::int32_t rays_per_side_; ///< Of a tile, towards the sun.
    GroundTexture tiles_;
    GroundTexture sunlight_;
    GroundTexture fog_;
    std::vector<Chunk> chunks_;
    std::vector<Float3> positions_;
    std::vector<Float3> normals_;
    std::vector<std::uint32_t> indices_;
    std::vector<std::uint8_t> shades_;
};

} // namespace example
