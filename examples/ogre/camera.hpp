#pragma once

#include "space.hpp"

#include <OgrePrerequisites.h>

namespace example {

/// From the top left of the window.
struct Pixel {
    int x = 0;
    int y = 0;
};

/// Looks down at a point of the ground.
class Camera {
public:
    Camera(Ogre::SceneManager& scene, Ogre::RenderWindow& window, const LiveMap& map, Point2 focus);

    /// By shares of the distance to the ground.
    void pan(double right, double ahead);
    void turn(double radians);
    void zoom(double factor);

    [[nodiscard]] Ray ray_through(Pixel pixel) const;
    [[nodiscard]] Pixel pixel_of(Point3 point) const;

private:
    void place();

    const LiveMap& map_;
    Ogre::Camera* camera_;
    Ogre::SceneNode* node_;
    Ogre::Viewport* viewport_;
    Point2 focus_;
    double bearing_ = 0.45; ///< In radians, clockwise from north.
    double distance_ = 42;
};

} // namespace example
