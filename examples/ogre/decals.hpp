#pragma once

#include <elevation/surface/drape.hpp>

#include <OgrePrerequisites.h>

#include <vector>

namespace example {

using namespace elevation;

/// Shadows, rings and lines that lie on the ground. They are draped afresh for each frame.
class Decals {
public:
    explicit Decals(Ogre::SceneManager& scene);

    void clear();
    /// A square of `material` that reaches `radius` tiles from `centre`, turned by `heading` radians.
    void add_square(const Surface& surface, const char* material, Point2 centre, double radius, double heading = 0);
    void add_line(const Surface& surface, std::span<const Point2> points);

private:
    Ogre::ManualObject* object_;
    std::vector<DrapedVertex> vertices_;
    std::vector<Point3> ends_;
};

} // namespace example
