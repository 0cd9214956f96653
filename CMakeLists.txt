cmake_minimum_required(VERSION 3.22)
project(pirkit VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A reference implementation of PIR, PaddlePaddle's IR")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(BUILD_TESTING "Build the tests" ON)
option(PIRKIT_BENCHMARKS "Build the benchmarks" ${BUILD_TESTING})
option(PIRKIT_WERROR "Treat warnings as errors" OFF)
set(PIRKIT_SHARED_DIR "" CACHE PATH "A folder with real models/ and programs/, for further tests")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
if(BUILD_TESTING)
  enable_testing()
endif()

foreach(folder ir analysis translate conformance tools bench python)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
