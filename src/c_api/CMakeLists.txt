# Always a shared library, since that is what other languages load.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(elevation_c SHARED ${sources})
add_library(elevation::c ALIAS elevation_c)
elevation_own_library(elevation_c)
elevation_batch_sources(elevation_c 8)
target_include_directories(elevation_c PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_definitions(elevation_c PRIVATE ELEVATION_C_BUILDING)
target_link_libraries(elevation_c PRIVATE elevation::elevation)

# The world file needs no third-party library, so it comes in by its sources, with or without ELEVATION_IO.
file(GLOB world_file_sources CONFIGURE_DEPENDS ../io/system/*.cpp ../io/world/*.cpp)
target_sources(elevation_c PRIVATE ${world_file_sources})
set_source_files_properties(${world_file_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(elevation_c PRIVATE ../io ../io/include)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND LINUX)
    # So that an editor can unload it, it exports no unique symbol: neither its own, nor one from the static core.
    target_compile_options(elevation_c PRIVATE -fno-gnu-unique)
    target_link_options(elevation_c PRIVATE LINKER:--exclude-libs,ALL)
endif()
