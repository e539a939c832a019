find_package(OGRE 1.12 REQUIRED CONFIG COMPONENTS Bites
             PATHS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/OGRE/cmake")

add_executable(example_ogre army.cpp army_view.cpp camera.cpp decals.cpp game.cpp ground_view.cpp landmarks.cpp
                            main.cpp texture.cpp window.cpp)
elevation_own_target(example_ogre)
target_include_directories(example_ogre PRIVATE "${PROJECT_SOURCE_DIR}/src/programs")
target_link_libraries(example_ogre PRIVATE elevation::io OgreBites)
target_compile_definitions(example_ogre PRIVATE OGRE_PLUGIN_FOLDER="${OGRE_PLUGIN_DIR}"
                                                MEDIA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/media")
# OGRE's headers take far longer to compile than these files do, so they are read once.
set_target_properties(example_ogre PROPERTIES OUTPUT_NAME ogre UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
