# How every target of this project is set up.

# Warnings, and the source root for internal includes such as "ir/base/file.h".
function(pirkit_configure target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
    -Wno-missing-field-initializers $<$<BOOL:${PIRKIT_WERROR}>:-Werror>)
  # GCC 12 sees an overlap in every "literal" + std::string.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  # Unoptimised batches have many sections, and GCC does not align the stack for AVX (its bug 54412).
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj,-muse-unaligned-vector-move)
  endif()
  # Clang blames a caller of std::stable_sort for what libstdc++ 12 itself has deprecated.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  target_link_libraries(${target} PRIVATE fmt::fmt absl::flat_hash_map absl::flat_hash_set
    absl::inlined_vector)
endfunction()

# Finds a package that only the build needs, unless it is built from source.
macro(pirkit_find package)
  if(NOT PIRKIT_DEPENDENCIES_FROM_SOURCE)
    find_package(${package} CONFIG REQUIRED)
  endif()
endmacro()

# Sets `variable` to the files that match the patterns, relative to the current folder.
macro(pirkit_glob variable)
  file(GLOB_RECURSE ${variable} CONFIGURE_DEPENDS ${ARGN})
endmacro()

# A library whose public headers are in the current folder's include/.
function(pirkit_library name)
  add_library(${name} STATIC ${ARGN})
  pirkit_configure(${name})
  target_compile_features(${name} PUBLIC cxx_std_20)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(${name} PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  endif()
  set_property(GLOBAL APPEND PROPERTY PIRKIT_LIBRARIES ${name})
endfunction()

# For the libraries between a model's bytes and its text, which repay the longer build.
function(pirkit_optimise target)
  if(NOT EMSCRIPTEN)  # There the size matters more.
    target_compile_options(${target} PRIVATE
      "$<$<CONFIG:Release>:-O3;$<$<PLATFORM_ID:Linux>:-fno-plt>>")
  endif()
endfunction()

# With one batch for each folder, a new file does not change which others are compiled together.
function(pirkit_batch_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

function(pirkit_executable name)
  add_executable(${name} ${ARGN})
  pirkit_configure(${name})
  pirkit_emulate(${name})
  if(WIN32)
    target_link_libraries(${name} PRIVATE pirkit_manifest)
  endif()
endfunction()

# One GoogleTest program from the current folder's tests/*_test.cc, linked with the other arguments.
function(pirkit_tests name)
  pirkit_glob(sources tests/*_test.cc)
  if(NOT BUILD_TESTING OR NOT sources)
    return()
  endif()
  get_property(left_out GLOBAL PROPERTY PIRKIT_LEFT_OUT)
  foreach(pattern ${left_out})
    if(pattern MATCHES "\\.cc$")
      list(FILTER sources EXCLUDE REGEX "${pattern}$")
    endif()
  endforeach()
  list(JOIN left_out ":" left_out)
  pirkit_find(GTest)
  include(GoogleTest)
  pirkit_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gtest_main GTest::gmock)
  # Optimising the tests would triple the time that they take to compile, and gain nothing.
  target_compile_options(${name}_test PRIVATE -O0)
  target_compile_definitions(${name}_test PRIVATE
    PIRKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PIRKIT_BIN_DIR="${pirkit_test_bin}")
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 TEST_FILTER "*-${left_out}")
endfunction()
