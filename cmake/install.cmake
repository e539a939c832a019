# Install rules, the CMake and pkg-config packages, and the CPack archive. All can be moved after installation.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(elevation_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/elevation")

if(APPLE)
    set(elevation_origin "@loader_path")
else()
    set(elevation_origin "$ORIGIN")
endif()

# Installs elevation_<name>, or elevation itself, as elevation::<name> in the file <component>-targets.cmake.
function(elevation_install component target name)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
                                               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                                               INSTALL_RPATH "${elevation_origin}")
    install(TARGETS ${target} EXPORT elevation_${component} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

function(elevation_export component)
    install(EXPORT elevation_${component} NAMESPACE elevation:: FILE ${component}-targets.cmake
            DESTINATION "${elevation_package_dir}")
endfunction()

function(elevation_pkg_config name library requires flags more_libraries)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
               OUTPUT_VARIABLE include_dir)
    file(WRITE "${PROJECT_BINARY_DIR}/${name}.pc" "Name: ${name}
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Requires: ${requires}
Cflags: -I\${pcfiledir}/${include_dir} ${flags}
Libs: -L\${pcfiledir}/.. -l${library} ${more_libraries}
")
    install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

elevation_install(core elevation elevation)
elevation_install(core elevation_header_only header_only)
elevation_export(core)
install(DIRECTORY include/elevation TYPE INCLUDE)
install(FILES LICENSE cmake/single/xsimd-licence.txt TYPE DOC)
if(BUILD_SHARED_LIBS)
    elevation_pkg_config(elevation elevation "" "-DELEVATION_DECLARATIONS_ONLY -DELEVATION_SHARED" "")
else()
    elevation_pkg_config(elevation elevation "" -DELEVATION_DECLARATIONS_ONLY "")
endif()

if(TARGET elevation_io)
    elevation_install(io elevation_io io)
    elevation_export(io)
    install(DIRECTORY src/io/include/elevation TYPE INCLUDE)
    set(elevation_io_requires "elevation libpng zlib libtiff-4 expat")
    set(elevation_io_flags "${elevation_storm_flags}")
    if(ELEVATION_PROJ)
        string(APPEND elevation_io_requires " proj")
        string(APPEND elevation_io_flags " -lgeotiff")
    endif()
    if("OpenEXR" IN_LIST elevation_optional_packages)
        string(APPEND elevation_io_requires " OpenEXR")
    endif()
    if("meshoptimizer" IN_LIST elevation_optional_packages) # It has no file for pkg-config.
        get_target_property(elevation_meshoptimizer meshoptimizer::meshoptimizer LOCATION)
        cmake_path(GET elevation_meshoptimizer PARENT_PATH elevation_meshoptimizer)
        string(APPEND elevation_io_flags " -L${elevation_meshoptimizer} -lmeshoptimizer")
    endif()
    if(BUILD_SHARED_LIBS)
        elevation_pkg_config(elevation-io elevation_io elevation "" "")
    else()
        elevation_pkg_config(elevation-io elevation_io "${elevation_io_requires}" "" "${elevation_io_flags}")
    endif()
endif()

if(TARGET elevation_c)
    elevation_install(c elevation_c c)
    set_target_properties(elevation_c PROPERTIES SOVERSION 0) # Every release keeps this binary interface.
    elevation_export(c)
    install(DIRECTORY src/c_api/include/elevation TYPE INCLUDE)
    elevation_pkg_config(elevation-c elevation_c "" "" "")
endif()

install(DIRECTORY shaders DESTINATION "${CMAKE_INSTALL_DATADIR}/elevation")
if(TARGET elevation_gpu)
    elevation_install(gpu elevation_gpu gpu)
    elevation_export(gpu)
    install(DIRECTORY src/gpu/include/elevation TYPE INCLUDE)
    install(FILES src/gpu/webgpu.cmake DESTINATION "${elevation_package_dir}")
endif()

if(TARGET elevation_cli)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
               OUTPUT_VARIABLE elevation_bin_to_lib)
    set_target_properties(elevation_cli PROPERTIES INSTALL_RPATH "${elevation_origin}/${elevation_bin_to_lib}")
    install(TARGETS elevation_cli)
endif()

configure_package_config_file(cmake/elevation-config.cmake.in elevation-config.cmake
                              INSTALL_DESTINATION "${elevation_package_dir}")
write_basic_package_version_file(elevation-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/elevation-config.cmake" "${PROJECT_BINARY_DIR}/elevation-config-version.cmake"
        DESTINATION "${elevation_package_dir}")

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    set(CPACK_SOURCE_IGNORE_FILES /build/ /\\\\.git/)
    include(CPack)
endif()
