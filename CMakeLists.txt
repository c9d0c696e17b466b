cmake_minimum_required(VERSION 3.25)
project(OrthancCtc VERSION 0.1.0 LANGUAGES C CXX)

option(CTC_PLUGIN "Build the Orthanc plugin and its viewer" ON)
option(CTC_TESTS "Build the tests" OFF)
set(CTC_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wshadow)
add_compile_definitions(CTC_VERSION="${PROJECT_VERSION}")
if(CTC_SANITIZE)
  add_compile_options(-fsanitize=${CTC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=${CTC_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

add_subdirectory(Engine)
if(CTC_TESTS)
  enable_testing()
  add_subdirectory(UnitTests)
endif()
