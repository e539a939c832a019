#include "camera.hpp"

#include <OgreCamera.h>
#include <OgreRenderWindow.h>
#include <OgreSceneManager.h>
#include <OgreViewport.h>

#include <cmath>

namespace example {

Camera::Camera(Ogre::SceneManager& scene, Ogre::RenderWindow& window, const LiveMap& map, Point2 focus)
    : map_(map), camera_(scene.createCamera("camera")), node_(scene.getRootSceneNode()->createChildSceneNode()),
      viewport_(window.addViewport(camera_)), focus_(focus) {
    camera_->setNearClipDistance(2);
    camera_->setFarClipDistance(600);
    camera_->setFOVy(Ogre::Degree{34});
    camera_->setAutoAspectRatio(true);
    viewport_->setBackgroundColour(Ogre::ColourValue{0.09F, 0.11F, 0.15F});
    node_->attachObject(camera_);
    node_->setFixedYawAxis(true);
    place();
}

void Camera::pan(double right, double ahead) {
    const Size size = map_.size();
    const double east = right * std::cos(bearing_) + ahead * std::sin(bearing_);
    const double north = ahead * std::cos(bearing_) - right * std::sin(bearing_);
    focus_ = {std::clamp<double>(focus_.x + east * distance_, 0, size.width),
              std::clamp<double>(focus_.y + north * distance_, 0, size.height)};
    place();
}

void Camera::turn(double radians) {
    bearing_ += radians;
    place();
}

void Camera::zoom(double factor) {
    distance_ = std::clamp(distance_ * factor, 10.0, 250.0);
    place();
}

Ray Camera::ray_through(Pixel pixel) const {
    return to_map(camera_->getCameraToViewportRay(
        (static_cast<float>(pixel.x) + 0.5F) / static_cast<float>(viewport_->getActualWidth()),
        (static_cast<float>(pixel.y) + 0.5F) / static_cast<float>(viewport_->getActualHeight())));
}

Pixel Camera::pixel_of(Point3 point) const {
    const Ogre::Vector3 clip = camera_->getProjectionMatrix() * (camera_->getViewMatrix() * to_ogre(point));
    return {static_cast<int>((1.0 + clip.x) / 2 * viewport_->getActualWidth()),
            static_cast<int>((1.0 - clip.y) / 2 * viewport_->getActualHeight())};
}

void Camera::place() {
    const Point3 target = under(map_.surface(), focus_);
    Point3 eye = target + Vector3{-0.77 * std::sin(bearing_), -0.77 * std::cos(bearing_), 0.64} * distance_;
    if (const Height below = height_at(map_.surface(), {eye.x, eye.y})) {
        eye.z = std::max(eye.z, below.z + 4.0);
    }
    node_->setPosition(to_ogre(eye));
    node_->lookAt(to_ogre(target), Ogre::Node::TS_WORLD);
}

} // namespace example
