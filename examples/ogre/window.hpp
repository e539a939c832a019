#pragma once

#include <OgreApplicationContext.h>

#include <string>

namespace example {

/// OGRE with one window on OpenGL 3, the example's materials, and no dialog, configuration file or log.
class Window : public OgreBites::ApplicationContext {
public:
    Window();
    ~Window() override;

    [[nodiscard]] Ogre::SceneManager& scene() const { return *scene_; }
    void save_screenshot(const std::string& path) const;

private:
    Ogre::LogManager log_;
    Ogre::SceneManager* scene_ = nullptr;
};

} // namespace example
