#include "texture.hpp"

#include <OgreHardwarePixelBuffer.h>
#include <OgreMaterialManager.h>
#include <OgreTechnique.h>
#include <OgreTextureManager.h>

namespace example {

GroundTexture::GroundTexture(const char* unit, elevation::Size size, Ogre::PixelFormat format)
    : format_(format), texture_(Ogre::TextureManager::getSingleton().createManual(
                           unit, Ogre::RGN_DEFAULT, Ogre::TEX_TYPE_2D, static_cast<unsigned>(size.width),
                           static_cast<unsigned>(size.height), 0, format, Ogre::TU_DYNAMIC_WRITE_ONLY)) {
    const Ogre::MaterialPtr material = Ogre::MaterialManager::getSingleton().getByName("Ground");
    material->getTechnique(0)->getPass(0)->getTextureUnitState(unit)->setTexture(texture_);
}

void GroundTexture::upload(elevation::Rect area, void* texels) {
    const Ogre::Box box{static_cast<unsigned>(area.x0), static_cast<unsigned>(area.y0), static_cast<unsigned>(area.x1),
                        static_cast<unsigned>(area.y1)};
    texture_->getBuffer()->blitFromMemory({box.getWidth(), box.getHeight(), 1, format_, texels}, box);
}

} // namespace example
