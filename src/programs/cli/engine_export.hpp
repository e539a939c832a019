#pragma once

// `export --for`: a heightmap for an engine's terrain, and what to type into its importer.

#include <elevation/formats/fitted_terrain.hpp>

#include <string>

namespace elevation::cli {

/// Throws unless `output` is named as a format that the importer reads with all 16 bits, or more.
void require_format_for(TerrainImporter importer, const std::string& output);

/// Writes the file, and prints the settings.
void export_for(TerrainImporter importer, const Map& map, const FitTerrainOptions& options, const std::string& output);

} // namespace elevation::cli
