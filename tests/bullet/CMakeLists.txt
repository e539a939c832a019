# Tracing, proved against a real physics engine.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(test_bullet QUIET IMPORTED_TARGET bullet)
endif()
if(NOT test_bullet_FOUND)
    elevation_skip_test(bullet "Bullet was not found")
    return()
endif()

add_executable(test_bullet tracing_test.cpp)
elevation_own_target(test_bullet)
target_link_libraries(test_bullet PRIVATE elevation_test_support PkgConfig::test_bullet)
catch_discover_tests(test_bullet TEST_PREFIX "bullet: " DISCOVERY_MODE PRE_TEST)
