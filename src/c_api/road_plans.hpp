#pragma once

#include <elevation/city/network.hpp>
#include <elevation/city/road.hpp>

#include "underground.hpp"

namespace elevation::c {

/// The lists are converted, since C names the bytes that are padding in C++.
struct RoadPlanForC {
    RoadPlan plan;
    std::uint8_t stops = 0; ///< Of the ground that it was planned on.
    Buffer<ElvRoadStation> stations{};
    Buffer<ElvRoadStructure> structures{};
    Buffer<ElvPier> piers{};
    Buffer<ElvMovedPier> moved_piers{};
    Buffer<ElvRoadCulvert> culverts{};
    Buffer<ElvRoadCrossing> crossings{};
};

Result<RoadPlanForC> plan_road_for_c(ElvContext& context, const RoadNetwork& network, const RoadGround& ground,
                                     const ElvRoadDesign* design, const ElvRoadOptions* options);

Status report_road(const Road& road, std::size_t number, ElvRoad* out, std::uint32_t size);

/// Each part of a road, as C has it.
struct RoadPartForC {
    ElvRoadStation operator()(const RoadStation& station) const {
        return {{station.at.x, station.at.y},
                station.distance,
                station.height,
                station.ground,
                static_cast<std::int32_t>(station.kind),
                0};
    }
    ElvRoadStructure operator()(const RoadStructure& structure) const {
        return {structure.road, structure.first, structure.last, structure.tunnel, structure.cost};
    }
    ElvPier operator()(const Pier& pier) const {
        return {pier.road, 0, {pier.at.x, pier.at.y}, pier.distance, pier.foot, pier.top};
    }
    ElvMovedPier operator()(const MovedPier& moved) const { return {moved.index, 0, (*this)(moved.pier)}; }
    ElvRoadCulvert operator()(const RoadCulvert& culvert) const {
        const Waterwork& pipe = culvert.pipe;
        return {culvert.road,   0,           {pipe.at.x, pipe.at.y}, {pipe.to.x, pipe.to.y}, pipe.width_mm,
                pipe.height_mm, culvert.cost};
    }
    ElvRoadCrossing operator()(const RoadCrossing& crossing) const {
        return {crossing.road, crossing.station, crossing.other_road, crossing.other_station, crossing.rise};
    }
};

} // namespace elevation::c

struct ElvRoadPlan : elevation::c::Handle<elevation::c::RoadPlanForC> {};
