#pragma once

#include "lockstep.hpp"

namespace elevation::test {

/// Grading, a pit, a line and a tunnel with bends, under seeded hills.
inline Result<std::uint64_t> hash_digging(Workspace& workspace) {
    Map map;
    map.size = {16, 12};
    ELEVATION_TRY(map.add_layers({.smooth = true}));
    ELEVATION_TRY(generate_smooth({.seed = 5, .amplitude_256ths = 2000, .feature_size = 6}, map.smooth, workspace));
    Result<Underground> below = Underground::create(map.smooth, 7.3);
    ELEVATION_TRY(below);
    const std::array<GradedSample, 2> grading{{{4, 4, map.smooth[{4, 4}], -9.5F}, {5, 4, map.smooth[{5, 4}], 9.25F}}};
    const std::array<Point2, 3> outline{{{2.1, 2.2}, {7.3, 3.4}, {4.5, 6.6}}};
    const std::array<Point3, 3> buried{{{1.1, 1.3, -2.1}, {8.7, 9.9, -2.6}, {14.2, 3.1, -1.7}}};
    const std::array<Point3, 3> deep{{{0, 7.7, -31}, {9.3, 2.9, -28.4}, {15.1, 11.2, -35.9}}};
    const DigPit pit{outline, -6.7, true};
    const std::array<DigPassage, 2> passages{{{buried, 0.6, 0.4, {DigMaterial::cable, 3}, DigMethod::open_cut, true},
                                              {deep, 8.4, 5.5, {DigMaterial::tunnel, 1}, DigMethod::bored}}};
    const Result<DigPlan> dig =
        plan_dig(*below, map.smooth, {.grading = grading, .pits = {&pit, 1}, .passages = passages});
    ELEVATION_TRY(dig);
    ELEVATION_TRY(apply_dig(*dig, *below, EditableGround::of(map)));
    return below->hash();
}

/// It never changes, as those of `pins` do not.
inline constexpr Pin digging_pin{"digging", hash_digging, 0x0D7E9D969C0E03AFU};

} // namespace elevation::test
