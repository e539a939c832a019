#include "underground.hpp"
#include "arrays.hpp"

#include <elevation/underground/borehole.hpp>
#include <elevation/underground/readings.hpp>
#include <elevation/underground/saving.hpp>

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_MATERIAL_COUNT == material_count && ELV_MAX_STRATA == max_strata &&
              ELV_MAX_CONDUIT_ID == max_conduit_id && ELV_MAX_BOREHOLE_INTERVALS == Borehole{}.log.size() &&
              ELV_MAX_BOREHOLE_HEIGHT_MM == max_borehole_height_mm);
static_assert(DigMaterial{ELV_DIG_MATERIAL_AIR} == DigMaterial::air &&
              DigMaterial{ELV_DIG_MATERIAL_TOPSOIL} == DigMaterial::topsoil &&
              DigMaterial{ELV_DIG_MATERIAL_CLAY} == DigMaterial::clay &&
              DigMaterial{ELV_DIG_MATERIAL_SAND} == DigMaterial::sand &&
              DigMaterial{ELV_DIG_MATERIAL_GRAVEL} == DigMaterial::gravel &&
              DigMaterial{ELV_DIG_MATERIAL_SOFT_ROCK} == DigMaterial::soft_rock &&
              DigMaterial{ELV_DIG_MATERIAL_HARD_ROCK} == DigMaterial::hard_rock &&
              DigMaterial{ELV_DIG_MATERIAL_FILL} == DigMaterial::fill &&
              DigMaterial{ELV_DIG_MATERIAL_WATER_MAIN} == DigMaterial::water_main &&
              DigMaterial{ELV_DIG_MATERIAL_SEWER} == DigMaterial::sewer &&
              DigMaterial{ELV_DIG_MATERIAL_GAS_MAIN} == DigMaterial::gas_main &&
              DigMaterial{ELV_DIG_MATERIAL_CABLE} == DigMaterial::cable &&
              DigMaterial{ELV_DIG_MATERIAL_CULVERT} == DigMaterial::culvert &&
              DigMaterial{ELV_DIG_MATERIAL_TUNNEL} == DigMaterial::tunnel);

struct SectionForC {
    Buffer<ElvSectionStrip> strips;
    Buffer<ElvBoreholeInterval> intervals;
};

struct ElvCrossSection : Handle<SectionForC> {};

namespace {

constexpr std::array<ElvStratum, usual_strata.size()> usual_strata_for_c = [] {
    std::array<ElvStratum, usual_strata.size()> strata{};
    for (std::size_t i = 0; i < strata.size(); ++i) {
        strata[i] = {static_cast<std::int32_t>(usual_strata[i].material), 0, usual_strata[i].thickness, {}};
    }
    return strata;
}();

Result<Stratum> stratum_of(const ElvStratum& given, const Ground& land) {
    if (given.reserved != 0) {
        return too_new("it", "`reserved`");
    }
    Stratum stratum{.thickness = given.thickness};
    ELEVATION_TRY(assign(stratum.material, dig_material_of("material", given.material)));
    ELEVATION_TRY(assign(stratum.thicknesses, floats_over(land, "thicknesses", &given.thicknesses)));
    return stratum;
}

Result<Underground> underground_of(const Ground& land, const ElvGeology* geology, Allocator allocator) {
    const Result<ElvGeology> given = read_sized("geology", geology, elv_geology_defaults);
    ELEVATION_TRY(given);
    const Result<Buffer<Stratum>> strata =
        convert_all<Stratum>("strata", given->strata, given->stratum_count, allocator,
                             [&](const ElvStratum& stratum) { return stratum_of(stratum, land); });
    ELEVATION_TRY(strata);
    Geology wanted{.strata = *strata, .column_size = given->column_size};
    ELEVATION_TRY(assign(wanted.bedrock, dig_material_of("bedrock", given->bedrock)));
    ELEVATION_TRY(assign(wanted.natural_ground, floats_over(land, "natural_ground", &given->natural_ground)));
    return Underground::create(land.heights, land.cell_size, wanted, allocator);
}

ElvBoreholeInterval interval_for_c(const BoreholeInterval& interval) {
    return {interval.bottom_mm, interval.top_mm, static_cast<std::int32_t>(interval.material), interval.id};
}

ElvSectionStrip strip_for_c(const SectionStrip& strip) {
    return {
        {strip.at.x, strip.at.y}, strip.distance, {strip.first, strip.count, strip.ground_mm, strip.groundwater_mm}};
}

Result<SectionForC> section_for_c(const Result<CrossSection>& cut, Allocator allocator) {
    ELEVATION_TRY(cut);
    SectionForC all;
    ELEVATION_TRY(assign(all.strips, convert_all<ElvSectionStrip>("strips", cut->strips, allocator, strip_for_c)));
    ELEVATION_TRY(assign(all.intervals,
                         convert_all<ElvBoreholeInterval>("intervals", cut->intervals, allocator, interval_for_c)));
    return all;
}

/// What a borehole is taken from. In C++ heights that do not fit give an empty log, and in C they are an error.
struct Drill {
    const Underground* underground;
    Samples<const float> heights;
    Samples<const float> water_table;

    template <class Point>
    [[nodiscard]] Borehole under(const Point& point) const {
        return underground->borehole(heights, {point.x, point.y}, water_table);
    }
};

Result<Drill> drill_of(const ElvUnderground* underground, const ElvGround* ground,
                       const ElvGrid* water_table = nullptr) {
    ELEVATION_TRY(require_all({{"underground", underground}}));
    const Result<Ground> land = ground_of(ground);
    ELEVATION_TRY(land);
    Drill drill{&underground->value, land->heights, {}};
    ELEVATION_TRY(assign(drill.water_table, floats_over(*land, "water_table", water_table)));
    ELEVATION_TRY(detail::require_grid("heights", drill.heights.cells(), underground->value.size()));
    ELEVATION_TRY(detail::allow_grid("water_table", drill.water_table.cells(), underground->value.size()));
    if (drill.heights.placement() != underground->value.placement()) {
        return Error{ErrorCode::size_mismatch, "heights has another placement than the underground was made for"};
    }
    return drill;
}

/// Writes `answer(borehole, point)` for each point.
template <class Point, class Out, class Answer>
Status ask_boreholes(const Drill& drill, const Point* points, std::size_t count, Out* out, Answer answer) {
    ELEVATION_TRY(require_all({array("points", points, count), array("out", out, count)}));
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = answer(drill.under(points[i]), points[i]);
    }
    return {};
}

} // namespace

Result<Samples<const float>> elevation::c::floats_over(const Ground& land, const char* name, const ElvGrid* grid) {
    ELEVATION_TRY(require_all({{name, or_absent(grid), ELV_TYPE_FLOAT}}));
    return Samples<const float>{grid_of<const float>(*or_absent(grid)), land.heights.placement()};
}

Result<DigPrices> elevation::c::dig_prices_of(const char* name, const ElvDigPrices* prices) {
    const Result<ElvDigPrices> given = read_sized(name, prices, elv_dig_prices_defaults);
    ELEVATION_TRY(given);
    return DigPrices{figures_of(given->dig), figures_of(given->place), given->wet_cut, given->boring, given->haul};
}

const char* elv_dig_material_name(int32_t material) {
    return name_of(
        static_cast<DigMaterial>(material >= 0 && material < ELV_MATERIAL_COUNT ? material : ELV_MATERIAL_COUNT));
}

void elv_geology_defaults(ElvGeology* geology, uint32_t size) {
    const Geology usual;
    write_sized({size,
                 static_cast<std::int32_t>(usual.bedrock),
                 usual.column_size,
                 usual_strata_for_c.data(),
                 usual_strata_for_c.size(),
                 {}},
                geology, size);
}

ElvStatus elv_underground_create(ElvContext* context, const ElvGround* ground, const ElvGeology* geology,
                                 ElvUnderground** out) {
    return attempt_on(context, ground_of(ground), {{"out", out}}, [&](const Ground& land) {
        return hand_over(*context, underground_of(land, geology, context->allocator), out);
    });
}

void elv_underground_destroy(ElvUnderground* underground) { destroy(underground); }

ElvStatus elv_underground_info(ElvContext* context, const ElvUnderground* underground, ElvUndergroundInfo* out,
                               uint32_t size) {
    return attempt(context, {{"underground", underground}, {"out", out}}, [&] {
        const Underground& below = underground->value;
        return report_sized({size, static_cast<std::int32_t>(below.placement()), below.size().width,
                             below.size().height, below.columns_per_tile(), 0, below.cell_size(), below.column_size()},
                            out, size);
    });
}

size_t elv_underground_bytes_used(const ElvUnderground* underground) {
    return underground == nullptr ? 0 : underground->value.bytes_used();
}

uint64_t elv_underground_hash(const ElvUnderground* underground) {
    return underground == nullptr ? 0 : underground->value.hash();
}

ElvStatus elv_underground_boreholes(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                                    const ElvGrid* water_table, const ElvPoint2* points, size_t count, ElvBorehole* out,
                                    ElvBoreholeInterval* intervals, size_t capacity) {
    return attempt_on(
        context, drill_of(underground, ground, water_table),
        {array("points", points, count), array("intervals", intervals, capacity)}, [&](const Drill& drill) -> Status {
            const std::size_t room = detail::smaller<std::size_t>(capacity, UINT32_MAX);
            if (room / ELV_MAX_BOREHOLE_INTERVALS < count) { // Counted first, so that a failure writes nothing.
                std::uint64_t needed = 0;
                for (const ElvPoint2& point : std::span{points, count}) {
                    needed += drill.under(point).count;
                }
                if (needed > room) {
                    return Error{ErrorCode::size_mismatch, "intervals has room for ", room, ", and there are ", needed};
                }
            }
            std::uint32_t written = 0;
            return ask_boreholes(drill, points, count, out, [&](const Borehole& column, ElvPoint2) {
                const std::uint32_t first = written;
                for (const BoreholeInterval& interval : column.intervals()) {
                    intervals[written++] = interval_for_c(interval);
                }
                return ElvBorehole{first, written - first, column.ground_mm, column.groundwater_mm};
            });
        });
}

ElvStatus elv_underground_intervals_at(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                                       const ElvPoint3* points, size_t count, ElvBoreholeInterval* out) {
    return attempt_on(context, drill_of(underground, ground), {}, [&](const Drill& drill) {
        return ask_boreholes(drill, points, count, out, [](const Borehole& column, const ElvPoint3& point) {
            return interval_for_c(column.at(point.z));
        });
    });
}

ElvStatus elv_underground_conduits_between(ElvContext* context, const ElvUnderground* underground,
                                           const ElvGround* ground, const ElvPoint2* points, size_t count, double low,
                                           double high, ElvBoreholeInterval* out) {
    return attempt_on(context, drill_of(underground, ground), {}, [&](const Drill& drill) {
        return ask_boreholes(drill, points, count, out, [&](const Borehole& column, ElvPoint2) {
            return interval_for_c(column.conduit_between(low, high).value_or(BoreholeInterval{}));
        });
    });
}

void elv_dig_prices_defaults(ElvDigPrices* prices, uint32_t size) {
    const DigPrices usual;
    ElvDigPrices all{size, 0, {}, {}, usual.wet_cut, usual.boring, usual.haul};
    write_figures(usual.dig, all.dig);
    write_figures(usual.place, all.place);
    write_sized(all, prices, size);
}

ElvStatus elv_underground_digging_costs(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                                        const ElvGrid* water_table, const ElvPoint2* points, size_t count, double low,
                                        double high, double* out, const ElvDigPrices* prices) {
    return attempt_on(context, drill_of(underground, ground, water_table), {}, [&](const Drill& drill) -> Status {
        const Result<DigPrices> wanted = dig_prices_of("prices", prices);
        ELEVATION_TRY(wanted);
        return ask_boreholes(drill, points, count, out, [&](const Borehole& column, ElvPoint2) {
            return column.digging_cost(low, high, *wanted);
        });
    });
}

ElvStatus elv_read_voxels(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                          const ElvVoxelBox* box, uint8_t* out, size_t count) {
    return attempt_on(context, drill_of(underground, ground), {{"box", box}, array("out", out, count)},
                      [&](const Drill& drill) -> Status {
                          if (box->reserved != 0) {
                              return too_new("box", "`reserved`");
                          }
                          return read_voxels(underground->value, drill.heights,
                                             {rect_of(&box->columns), box->bottom, box->voxel_height, box->count},
                                             as_span_of<DigMaterial>(out, count));
                      });
}

void elv_section_defaults(ElvSectionOptions* options, uint32_t size) {
    write_sized({size, 0, missing_height, {}}, options, size);
}

ElvStatus elv_cross_section(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                            const ElvPoint2* line, size_t count, const ElvSectionOptions* options,
                            ElvCrossSection** out) {
    return attempt_on(context, read_sized("options", options, elv_section_defaults),
                      {array("line", line, count), {"out", out}}, [&](const ElvSectionOptions& given) -> Status {
                          const Result<Drill> drill = drill_of(underground, ground, &given.water_table);
                          ELEVATION_TRY(drill);
                          const Result<CrossSection> cut =
                              cross_section(underground->value, drill->heights, as_span_of<const Point2>(line, count),
                                            {unless_missing(given.spacing), drill->water_table}, context->allocator);
                          return hand_over(*context, section_for_c(cut, context->allocator), out);
                      });
}

const ElvSectionStrip* elv_cross_section_strips(const ElvCrossSection* section, size_t* count) {
    return expose<ElvSectionStrip>(section == nullptr ? nullptr : &section->value.strips, count);
}

const ElvBoreholeInterval* elv_cross_section_intervals(const ElvCrossSection* section, size_t* count) {
    return expose<ElvBoreholeInterval>(section == nullptr ? nullptr : &section->value.intervals, count);
}

void elv_cross_section_destroy(ElvCrossSection* section) { destroy(section); }

void elv_hardness_defaults(ElvHardnessOptions* options, uint32_t size) {
    const HardnessOptions usual;
    ElvHardnessOptions all{size, 0, {}, usual.depth, detail::same_bits<ElvRect>(usual.area)};
    write_figures(usual.hardness, all.hardness);
    write_sized(all, options, size);
}

ElvStatus elv_find_hardness(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                            const ElvGrid* out, const ElvHardnessOptions* options) {
    return attempt_on(
        context, drill_of(underground, ground), {{"out", out, ELV_TYPE_FLOAT}}, [&](const Drill& drill) -> Status {
            const Result<ElvHardnessOptions> given = read_sized("options", options, elv_hardness_defaults);
            ELEVATION_TRY(given);
            return find_hardness(underground->value, drill.heights, {grid_of<float>(*out), drill.heights.placement()},
                                 {figures_of(given->hardness), given->depth, rect_of(&given->area)});
        });
}

ElvStatus elv_store_underground(ElvContext* context, ElvMap* map, const ElvUnderground* underground) {
    return attempt(context, {{"map", map}, {"underground", underground}},
                   [&] { return store_underground(ready_for_chunk(*context, *map), underground->value); });
}

ElvStatus elv_load_underground(ElvContext* context, const ElvMap* map, ElvUnderground** out) {
    return attempt(context, {{"map", map}, {"out", out}}, [&] {
        return hand_over(*context, load_underground(map->value, context->limits, context->allocator), out);
    });
}
