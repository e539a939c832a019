#pragma once

#include <elevation/core/coordinates.hpp>

#include <OgrePixelFormat.h>
#include <OgrePrerequisites.h>

namespace example {

/// A texture of the ground's material. Its first row is the south one, as in a `Grid`.
class GroundTexture {
public:
    /// `unit` names a texture unit in media/example.material.
    GroundTexture(const char* unit, elevation::Size size, Ogre::PixelFormat format);

    /// `texels` holds the rows of `area` with no padding.
    void upload(elevation::Rect area, void* texels);

private:
    Ogre::PixelFormat format_;
    Ogre::TexturePtr texture_;
};

} // namespace example
