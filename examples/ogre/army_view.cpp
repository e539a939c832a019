#include "army_view.hpp"

#include "space.hpp"

#include <OgreManualObject.h>
#include <OgreSceneManager.h>

#include <cmath>

namespace example {

namespace {

void add_box(Ogre::ManualObject& model, const Ogre::Vector3& centre, const Ogre::Vector3& half,
             const Ogre::ColourValue& colour) {
    const Ogre::Vector3 axes[]{Ogre::Vector3::UNIT_X, Ogre::Vector3::UNIT_Y, Ogre::Vector3::UNIT_Z};
    for (int face = 0; face < 6; ++face) {
        const Ogre::Vector3 normal = face < 3 ? axes[face] : -axes[face - 3];
        const Ogre::Vector3 u = axes[(face + 1) % 3];
        const Ogre::Vector3 v = normal.crossProduct(u);
        for (const Ogre::Vector3& corner : {-u - v, u - v, u + v, -u - v, u + v, v - u}) {
            model.position(centre + (normal + corner) * half);
            model.normal(normal);
            model.colour(colour);
        }
    }
}

/// It faces +x.
Ogre::ManualObject* make_tank(Ogre::SceneManager& scene) {
    const Ogre::ColourValue steel{0.05F, 0.05F, 0.06F};
    Ogre::ManualObject* model = scene.createManualObject();
    model->begin("Tank");
    add_box(*model, {0, 0.11F, -0.3F}, {0.5F, 0.11F, 0.1F}, steel);
    add_box(*model, {0, 0.11F, 0.3F}, {0.5F, 0.11F, 0.1F}, steel);
    add_box(*model, {0, 0.23F, 0}, {0.44F, 0.11F, 0.28F}, Ogre::ColourValue{0.62F, 0.04F, 0.03F});
    add_box(*model, {-0.06F, 0.43F, 0}, {0.21F, 0.09F, 0.18F}, Ogre::ColourValue{0.85F, 0.8F, 0.72F});
    add_box(*model, {0.4F, 0.44F, 0}, {0.27F, 0.04F, 0.04F}, steel);
    model->end();
    return model;
}

} // namespace

ArmyView::ArmyView(Ogre::SceneManager& scene, const Army& army) : army_(army) {
    while (nodes_.size() < army.units().size()) {
        nodes_.push_back(scene.getRootSceneNode()->createChildSceneNode());
        nodes_.back()->attachObject(make_tank(scene));
    }
}

void ArmyView::update(const Surface& surface, Decals& decals) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Unit& unit = army_.units()[i];
        const Float3 normal = normal_at(surface, unit.position);
        const Ogre::Vector3 up = to_ogre(Vector3{normal.x, normal.y, normal.z});
        const Ogre::Vector3 ahead = to_ogre(Vector3{std::cos(unit.heading), std::sin(unit.heading), 0});
        const Ogre::Vector3 right = ahead.crossProduct(up).normalisedCopy();
        nodes_[i]->setOrientation(Ogre::Quaternion{up.crossProduct(right), up, right});
        nodes_[i]->setPosition(to_ogre(under(surface, unit.position)));

        decals.add_square(surface, "Shadow", {unit.position.x + 0.35, unit.position.y + 0.1}, 0.95, unit.heading);
        if (unit.selected) {
            decals.add_square(surface, "Ring", unit.position, 0.95);
            std::vector<Point2> line{unit.position};
            for (const Tile waypoint : unit.route) {
                line.push_back(centre_of(waypoint));
            }
            decals.add_line(surface, line);
        }
    }
}

} // namespace example
