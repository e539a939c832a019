#pragma once

// The only place that knows OGRE's axes. Everything else is in the map's space.

#include <elevation/elevation.hpp>

#include <OgreRay.h>

namespace example {

using namespace elevation;

inline constexpr Frame frame = Frame::ogre();

/// The point on the ground, or at height 0 where there is none.
inline Point3 under(const Surface& surface, Point2 at) { return {at.x, at.y, height_at(surface, at).value_or(0)}; }

/// For what the library has already written in `frame`.
template <class Triple>
Ogre::Vector3 as_ogre(const Triple& triple) {
    return {static_cast<float>(triple.x), static_cast<float>(triple.y), static_cast<float>(triple.z)};
}

inline Ogre::Vector3 to_ogre(Point3 point) { return as_ogre(frame.to_engine(point)); }

inline Ogre::Vector3 to_ogre(Vector3 direction) { return as_ogre(frame.to_engine(direction)); }

inline Ray to_map(const Ogre::Ray& ray) {
    const Ogre::Vector3& origin = ray.getOrigin();
    const Ogre::Vector3& direction = ray.getDirection();
    return frame.to_map(Ray{{origin.x, origin.y, origin.z}, {direction.x, direction.y, direction.z}});
}

} // namespace example
