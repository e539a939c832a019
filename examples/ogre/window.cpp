#include "window.hpp"

#include <elevation/io.hpp>

#include "common/must.hpp"

#include <OgreRenderSystem.h>
#include <OgreRenderWindow.h>
#include <OgreRoot.h>

#include <vector>

namespace example {

Window::Window() : OgreBites::ApplicationContext("elevation") {
    log_.createLog("ogre", true, true, true)->setLogDetail(Ogre::LL_LOW);
    mRoot = new Ogre::Root("", "", "");
    mRoot->loadPlugin(OGRE_PLUGIN_FOLDER "/RenderSystem_GL3Plus");
    mRoot->setRenderSystem(mRoot->getAvailableRenderers().front());
    mRoot->initialise(false);
    OgreBites::ApplicationContext::createWindow("elevation in OGRE", 1280, 720, {{"FSAA", "4"}});

    Ogre::ResourceGroupManager& resources = Ogre::ResourceGroupManager::getSingleton();
    resources.addResourceLocation(MEDIA_FOLDER, "FileSystem");
    resources.initialiseAllResourceGroups();
    scene_ = mRoot->createSceneManager();
}

Window::~Window() { closeApp(); }

void Window::save_screenshot(const std::string& path) const {
    Ogre::RenderWindow& window = *getRenderWindow();
    const elevation::Size size{static_cast<std::int32_t>(window.getWidth()),
                               static_cast<std::int32_t>(window.getHeight())};
    std::vector<std::uint8_t> pixels(3 * size.area());
    const Ogre::PixelBox box{window.getWidth(), window.getHeight(), 1, Ogre::PF_BYTE_RGB, pixels.data()};
    window.update(false);
    window.copyContentsToMemory(box, box, Ogre::RenderTarget::FB_BACK);
    elevation::program::must(elevation::save_png(path, pixels, size, elevation::PixelFormat::rgb));
}

} // namespace example
