#pragma once

#include "army.hpp"
#include "decals.hpp"

namespace example {

/// Draws each unit as a tank that leans with the ground, with its shadow, and if it is selected its ring and route.
class ArmyView {
public:
    ArmyView(Ogre::SceneManager& scene, const Army& army);

    void update(const Surface& surface, Decals& decals);

private:
    const Army& army_;
    std::vector<Ogre::SceneNode*> nodes_;
};

} // namespace example
