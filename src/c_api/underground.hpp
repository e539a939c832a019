#pragma once

#include <elevation/underground/bill.hpp>
#include <elevation/underground/dig_history.hpp>
#include <elevation/underground/materials.hpp>
#include <elevation/underground/volume.hpp>

#include "ground.hpp"

struct ElvUnderground : elevation::c::Handle<elevation::Underground> {};

struct ElvDigHistory : elevation::c::Handle<elevation::DigHistory> {
    ElvHistory surface = elevation::c::lent<ElvHistory>(value.surface());
};

namespace elevation::c {

using FigureForEachMaterial = double[ELV_MATERIAL_COUNT];

inline PerMaterial<double> figures_of(const FigureForEachMaterial& given) { return {std::to_array(given)}; }

inline void write_figures(const PerMaterial<double>& figures, FigureForEachMaterial& out) {
    std::memcpy(out, figures.values.data(), sizeof(out));
}

inline Result<DigMaterial> dig_material_of(const char* name, std::int32_t number) {
    return enumerator(name, number, DigMaterial::tunnel);
}

/// A grid with a float for each height of `land`, or none.
Result<Samples<const float>> floats_over(const Ground& land, const char* name, const ElvGrid* grid);

Result<DigPrices> dig_prices_of(const char* name, const ElvDigPrices* prices);
Result<Buffer<Conduit>> conduits_of(const char* name, const ElvConduit* conduits, std::size_t count,
                                    Allocator allocator);

} // namespace elevation::c
