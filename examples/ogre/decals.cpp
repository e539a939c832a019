#include "decals.hpp"

#include "common/must.hpp"
#include "space.hpp"

#include <OgreManualObject.h>
#include <OgreSceneManager.h>

#include <cmath>

namespace example {

using program::must;

Decals::Decals(Ogre::SceneManager& scene) : object_(scene.createManualObject()) {
    scene.getRootSceneNode()->createChildSceneNode()->attachObject(object_);
}

void Decals::clear() { object_->clear(); }

void Decals::add_square(const Surface& surface, const char* material, Point2 centre, double radius, double heading) {
    const double along = radius * std::cos(heading);
    const double across = radius * std::sin(heading);
    const auto corner = [&](double u, double v) {
        return Point2{centre.x + u * along - v * across, centre.y + u * across + v * along};
    };
    const Quad quad{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)};
    vertices_.resize(must(draped_quad_size(surface, quad)));
    must(drape_quad(surface, quad, vertices_, {.frame = frame}));

    object_->begin(material);
    for (const DrapedVertex& vertex : vertices_) {
        object_->position(as_ogre(vertex.position));
        object_->textureCoord(vertex.u, vertex.v);
    }
    object_->end();
}

void Decals::add_line(const Surface& surface, std::span<const Point2> points) {
    ends_.resize(must(draped_line_size(surface, points)));
    must(drape_line(surface, points, ends_, {.lift = 0.04, .frame = frame}));

    object_->begin("Line", Ogre::RenderOperation::OT_LINE_LIST);
    for (const Point3 end : ends_) {
        object_->position(as_ogre(end));
        object_->textureCoord(0, 0);
    }
    object_->end();
}

} // namespace example
