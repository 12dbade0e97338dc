cmake_minimum_required(VERSION 3.22)
project(Truelap VERSION 0.2.0 LANGUAGES C CXX)

option(TRUELAP_GUI "Build the window (needs Qt 6 and QCustomPlot)" ON)
option(TRUELAP_TESTS "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# The build tree has the shape of an installed one (bin, lib/truelap, share/truelap), so the programs
# find their libraries and examples the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/truelap")

include(cmake/cuda_program.cmake)
include(cmake/layers.cmake)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

truelap_folders(core capture resources app/cli python)
if(TRUELAP_GUI)
  truelap_folders(views app/gui)
endif()
add_subdirectory(packaging)
if(TRUELAP_TESTS)
  enable_testing()
  truelap_folders(tests)
endif()
