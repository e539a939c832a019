#pragma once

// The chunk's layout is in docs/elev-format.md. Each record's fields are listed once, for writing and for reading.

#include <elevation/city/network.hpp>

#include <elevation/detail/formats/byte_reader.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/network/listing.hpp>
#include <elevation/formats/chunks.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::network {

inline constexpr std::uint32_t chunk_version = 1;

template <class Visit>
void for_fields(Road& road, Visit& visit) {
    RoadBill& bill = road.bill;
    visit(road.kind, road.standard.max_grade, road.standard.width, road.standard.curve_radius);
    for (double& volume : bill.dug.values) {
        visit(volume);
    }
    visit(bill.cut, bill.tunnelled, bill.wet_cut, bill.fill, bill.digging_cost, bill.filling_cost, bill.pavement_cost,
          bill.wall_cost, bill.bridge_cost, bill.tunnel_cost, bill.culvert_cost, bill.cost);
}

template <class Visit>
void for_fields(RoadStation& station, Visit& visit) {
    visit(station.at.x, station.at.y, station.distance, station.height, station.ground, station.kind);
}

template <class Visit>
void for_fields(RoadStructure& structure, Visit& visit) {
    visit(structure.first, structure.last, structure.tunnel, structure.cost);
}

template <class Visit>
void for_fields(Pier& pier, Visit& visit) {
    visit(pier.at.x, pier.at.y, pier.distance, pier.foot, pier.top);
}

template <class Visit>
void for_fields(RoadCulvert& culvert, Visit& visit) {
    Waterwork& pipe = culvert.pipe;
    pipe.kind = WaterworkKind::culvert;
    visit(pipe.at.x, pipe.at.y, pipe.to.x, pipe.to.y, pipe.width_mm, pipe.height_mm, culvert.cost);
}

template <class Visit>
void for_fields(RoadCrossing& crossing, Visit& visit) {
    visit(crossing.station, crossing.other_road, crossing.other_station, crossing.rise);
}

template <class Visit>
void for_fields(GradedSample& sample, Visit& visit) {
    visit(sample.column, sample.row, sample.before, sample.after);
}

/// A flag or an enum is one byte.
template <class T>
using Stored = std::conditional_t<std::is_enum_v<T> || std::is_same_v<T, bool>, std::uint8_t, T>;

struct FieldWriter {
    ByteWriter bytes;

    template <class... Field>
    void operator()(Field... fields) {
        (bytes.binary(static_cast<Stored<Field>>(fields)), ...);
    }

    template <class T>
    void list(const Buffer<T>& items, std::size_t first, std::size_t end) {
        (*this)(static_cast<std::uint32_t>(end - first));
        for (std::size_t i = first; i < end; ++i) {
            T item = items[i];
            for_fields(item, *this);
        }
    }
};

struct FieldReader {
    ByteReader bytes;
    bool is_sound = true; ///< Every float is finite, and every flag 0 or 1.

    template <class... Field>
    void operator()(Field&... fields) {
        (take(fields), ...);
    }

    template <class Field>
    void take(Field& field) {
        const auto stored = bytes.binary<Stored<Field>>();
        if constexpr (std::is_floating_point_v<Field>) {
            is_sound &= !is_missing(stored);
        } else if constexpr (std::is_same_v<Field, bool>) {
            is_sound &= stored <= 1;
        }
        field = static_cast<Field>(stored);
    }

    /// It stops at the end of the bytes, so a count that lies allocates no more than they can fill.
    template <class T>
    Status list(Buffer<T>& items, const T& blank) {
        items.clear();
        for (auto count = bytes.binary<std::uint32_t>(); count > 0 && !bytes.overran(); --count) {
            T item = blank;
            for_fields(item, *this);
            ELEVATION_TRY(items.push_back(item));
        }
        return {};
    }
};

[[nodiscard]] inline bool are_sound(std::span<const RoadStation> stations, Size tiles, double cell_size) {
    bool sound = stations.size() >= 2 && stations.size() <= max_stations && stations[0].distance == 0;
    for (std::size_t i = 0; sound && i < stations.size(); ++i) {
        const RoadStation& station = stations[i];
        sound = survey::is_on_map(tiles, station.at) && station.kind <= Roadway::covered_tunnel &&
                larger(magnitude(station.height), magnitude(station.ground)) <= 2 * highest_ground;
        if (sound && i > 0) {
            const double run = station.distance - stations[i - 1].distance;
            const double length = distance_between(station.at, stations[i - 1].at) * cell_size;
            sound = run > 1e-6 && magnitude(run - length) < 0.1 && run < larger(11.0, cell_size);
        }
    }
    return sound;
}

/// They are exactly the runs of stations off the ground.
[[nodiscard]] inline bool are_sound(std::span<const RoadStructure> structures, std::span<const RoadStation> stations) {
    std::size_t count = 0;
    bool sound = true;
    for_structures(stations, [&](std::uint32_t first, std::uint32_t last, bool tunnel) {
        sound &= count < structures.size() && structures[count].first == first && structures[count].last == last &&
                 structures[count].tunnel == tunnel;
        ++count;
    });
    return sound && count == structures.size();
}

/// Names the first part of a road that no plan could have made.
[[nodiscard]] inline const char* flaw_in(const RoadPlan& plan, const RoadNetwork& roads) {
    const auto all = [](const auto& items, const auto& holds) {
        return std::all_of(items.begin(), items.end(), holds);
    };
    const auto is_sound_pier = [&](const Pier& pier) {
        return survey::is_on_map(roads.size(), pier.at) && pier.distance >= 0 &&
               pier.distance <= plan.stations.back().distance &&
               larger(magnitude(pier.foot), magnitude(pier.top)) <= 2 * highest_ground;
    };
    const auto is_sound_culvert = [&](const RoadCulvert& culvert) {
        const Waterwork& pipe = culvert.pipe;
        return roads.size().corners().contains(pipe.at) && roads.size().corners().contains(pipe.to) &&
               smaller(pipe.width_mm, pipe.height_mm) >= 0 && larger(pipe.width_mm, pipe.height_mm) <= 1'000'000;
    };
    const auto is_sound_crossing = [&](const RoadCrossing& crossing) {
        const std::size_t others =
            crossing.other_road == plan.number ? plan.stations.size() : roads.stations_of(crossing.other_road).size();
        return crossing.station < plan.stations.size() && crossing.other_station < others;
    };
    const auto is_sound_sample = [&](const GradedSample& sample) {
        return roads.size().corners().contains({sample.column, sample.row}) &&
               all_finite(sample.before, sample.after) &&
               larger(magnitude(sample.before), magnitude(sample.after)) <= 2 * highest_ground;
    };
    return !require_standard(plan.road.kind, plan.road.standard)        ? "standard"
           : !are_sound(plan.stations, roads.size(), roads.cell_size()) ? "stations"
           : !are_sound(plan.structures, plan.stations)                 ? "structures"
           : !all(plan.piers, is_sound_pier)                            ? "piers"
           : !all(plan.culverts, is_sound_culvert)                      ? "culverts"
           : !all(plan.crossings, is_sound_crossing)                    ? "crossings"
           : !all(plan.grading.samples, is_sound_sample)                ? "samples"
                                                                        : nullptr;
}

inline Status read_road(FieldReader& read, RoadPlan& plan, RoadNetwork& roads) {
    const auto number = static_cast<std::uint32_t>(roads.roads().size());
    plan.number = number;
    for_fields(plan.road, read);
    ELEVATION_TRY(read.list(plan.stations, {}));
    ELEVATION_TRY(read.list(plan.structures, {.road = number}));
    ELEVATION_TRY(read.list(plan.piers, {.road = number}));
    ELEVATION_TRY(read.list(plan.culverts, {.road = number}));
    ELEVATION_TRY(read.list(plan.crossings, {.road = number}));
    ELEVATION_TRY(read.list(plan.grading.samples, {}));
    if (read.bytes.overran()) {
        return Error{ErrorCode::corrupt, "the chunk ROAD is cut short, in road ", number};
    }
    if (const char* const flaw = read.is_sound ? flaw_in(plan, roads) : "numbers") {
        return Error{ErrorCode::corrupt, "in the chunk ROAD, road ", number, " has invalid ", flaw};
    }
    ELEVATION_TRY(make_room_for(roads.internal(), plan));
    return add_road(roads.internal(), plan, 0);
}

} // namespace detail::inline ELEVATION_ISA::network

ELEVATION_API Status store_roads(Map& map, const RoadNetwork& network) {
    using namespace detail::network;
    ELEVATION_TRY(detail::require_made("RoadNetwork", network.size()));
    if (map.size != network.size()) {
        return Error{ErrorCode::size_mismatch, "the map has ", map.size, " tiles, and the network is for ",
                     network.size()};
    }
    const detail::NetworkState& state = network.internal();
    FieldWriter write{detail::ByteWriter{state.roads.allocator()}};
    write(chunk_version, state.tiles.width, state.tiles.height, state.cell_size,
          static_cast<std::uint32_t>(network.roads().size()));
    for (std::size_t number = 0; number < network.roads().size(); ++number) {
        const detail::RoadRecord first = state.before(number);
        const detail::RoadRecord& end = state.records[number];
        Road road = state.roads[number];
        for_fields(road, write);
        write.list(state.stations, first.stations, end.stations);
        write.list(state.structures, first.structures, end.structures);
        write.list(state.piers, first.piers, end.piers);
        write.list(state.culverts, first.culverts, end.culverts);
        write.list(state.crossings, first.crossings, end.crossings);
        write.list(state.graded, first.graded, end.graded);
    }
    const Result<Buffer<std::byte>> payload = write.bytes.finish();
    ELEVATION_TRY(payload);
    return set_chunk(map, roads_tag, *payload);
}

ELEVATION_API Result<RoadNetwork> load_roads(const Map& map, const Limits& limits, Allocator allocator) {
    using namespace detail::network;
    const Result<std::span<const std::byte>> payload = find_chunk(map, roads_tag);
    ELEVATION_TRY(payload);
    // A record is up to twice its stored size, in a list that is up to twice as long as it need be, and is read first.
    ELEVATION_TRY(detail::admit_bytes(limits, std::uint64_t{8} * payload->size()));
    FieldReader read{detail::ByteReader{*payload}};
    std::uint32_t version = 0;
    std::uint32_t count = 0;
    Size tiles{};
    double cell_size = 0;
    read(version, tiles.width, tiles.height, cell_size, count);
    if (!read.bytes.overran() && version != chunk_version) {
        return Error{ErrorCode::unsupported, "the chunk ROAD has version ", version, ", and this release reads ",
                     chunk_version};
    }
    Result<RoadNetwork> roads = RoadNetwork::create(tiles, cell_size, allocator);
    if (read.bytes.overran() || !roads || count > max_roads) {
        return Error{ErrorCode::corrupt, "the head of the chunk ROAD is cut short or invalid"};
    }
    if (tiles != map.size) {
        return Error{ErrorCode::size_mismatch, "the roads are for a map of ", tiles, ", not ", map.size};
    }
    RoadPlan plan = blank_plan(allocator);
    for (; count > 0; --count) {
        ELEVATION_TRY(read_road(read, plan, *roads));
    }
    if (!read.bytes.rest().empty()) {
        return Error{ErrorCode::corrupt, "the chunk ROAD has ", read.bytes.rest().size(), " bytes after its last road"};
    }
    return roads;
}

} // namespace elevation
