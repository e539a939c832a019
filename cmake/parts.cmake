# The library's parts, which are its public folders, and the features of each, which are folders of detail/.
# A file includes only from its own feature and from those before it. The test `source_shape` holds it to that.
set(elevation_parts core tiers surface move tactics generate survey edit water formats render underground city live world)

set(elevation_features_core base simd)
set(elevation_features_tiers grid exits walk regions sight fog spread analysis)
set(elevation_features_surface shape mesh pick drape lod)
set(elevation_features_move travel path decks bodies)
set(elevation_features_tactics areas shots)
set(elevation_features_generate ramps mapgen terracing altitude)
set(elevation_features_survey survey roads drainage land)
set(elevation_features_edit edit)
set(elevation_features_water water erosion)
set(elevation_features_formats formats reshape terrains)
set(elevation_features_render render paint)
set(elevation_features_underground underground)
set(elevation_features_city sites network)
set(elevation_features_live live)
set(elevation_features_world world)
