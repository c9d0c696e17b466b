find_package(GTest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS Support/*.cpp)
add_library(test-support STATIC ${support_sources})
target_link_libraries(test-support PUBLIC ctc GTest::gtest_main)
target_compile_definitions(test-support PUBLIC CTC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CTC_CAD="$<TARGET_FILE:ctc-cad>")
# Optimizing test code takes far longer than it saves.
target_compile_options(test-support PUBLIC -O0)
target_precompile_headers(test-support PRIVATE <gtest/gtest.h>)

# ctc_add_test_program(<directory> [<library>...]): one Google Test program of all the sources under <directory>.
function(ctc_add_test_program directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  add_executable(test-${directory} ${sources})
  target_link_libraries(test-${directory} PRIVATE test-support ${ARGN})
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(test-${directory} REUSE_FROM test-support)
  endif()
  add_dependencies(test-${directory} ctc-cad)
  add_test(NAME ${directory} COMMAND test-${directory})
endfunction()

file(GLOB_RECURSE directories CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM directories REPLACE "/.*" "")
list(REMOVE_DUPLICATES directories)
foreach(directory IN LISTS directories)
  if(directory STREQUAL "Cli")
    # ctc-cli also contains a main(), so the one of Google Test must be linked first.
    ctc_add_test_program(Cli GTest::gtest_main ctc-cli)
  elseif(NOT directory STREQUAL "Plugin")
    ctc_add_test_program(${directory})
  elseif(CTC_PLUGIN)
    ctc_add_test_program(Plugin ctc-plugin-pages)
  endif()
endforeach()

add_executable(benchmark-candidates Benchmarks/candidates.c)
target_link_libraries(benchmark-candidates PRIVATE ctc)
