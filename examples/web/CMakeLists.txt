# The playground's C++. Other builds compile it too and link nothing, so that the compiler and the linters watch it.
set(sources wasm/benchmarks.cpp wasm/exports.cpp wasm/playground.cpp wasm/reading.cpp wasm/textures.cpp)
if(ELEVATION_WEB)
    set(recogniser "${PROJECT_SOURCE_DIR}/src/io/maps/file_format.cpp")
    set_source_files_properties("${recogniser}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    add_executable(example_web ${sources} "${recogniser}")
    elevation_link_features(example_web base grid exits walk regions sight fog spread shape mesh pick travel path ramps
                            mapgen terracing survey land edit water formats live)
    # With no JavaScript from Emscripten: the page loads the module itself, and shows how far it has got.
    target_link_options(example_web PRIVATE --no-entry -O1 -Wl,--strip-all -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH)
    set_target_properties(example_web PROPERTIES OUTPUT_NAME elevation SUFFIX .wasm)
else()
    add_library(example_web OBJECT ${sources})
    target_link_libraries(example_web PRIVATE elevation_declarations)
endif()
# elevation::io needs libraries that Emscripten lacks, so the page borrows the two parts of it that need none.
target_include_directories(example_web PRIVATE "${PROJECT_SOURCE_DIR}/src/io")
elevation_own_target(example_web)
elevation_optimise_lightly(example_web)
elevation_batch_sources(example_web 0)
