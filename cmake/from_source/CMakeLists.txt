# Builds the dependencies as static libraries, under the names that their installed packages give.
# Only what pirkit links is compiled.
include(Download.cmake)

foreach(name ${pirkit_packages})
  pirkit_unpack(${name})
  # Whoever gives the programs away must add these.
  file(GLOB licenses ${${name}_source}/LICENSE* ${${name}_source}/COPYING*)
  if(NOT name STREQUAL googletest)
    file(COPY ${licenses} DESTINATION licenses/${name})
  endif()
endforeach()

set(CMAKE_POLICY_DEFAULT_CMP0063 NEW)  # Static libraries follow the visibility settings.
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # A variable overrides an option.
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
set(CMAKE_MESSAGE_LOG_LEVEL ERROR)
set(CMAKE_UNITY_BUILD OFF)
set(BUILD_SHARED_LIBS OFF)
set(BUILD_TESTING OFF)
add_compile_options(-w)

# A library that needs no configuring, which is quicker to describe here than to ask.
function(pirkit_plain_library alias headers)
  string(REGEX REPLACE ".*::" "" name ${alias})
  if(ARGN)
    add_library(${name} STATIC ${ARGN})
    target_include_directories(${name} SYSTEM PUBLIC ${headers})
  else()
    add_library(${name} INTERFACE)
    target_include_directories(${name} SYSTEM INTERFACE ${headers})
  endif()
  add_library(${alias} ALIAS ${name})
endfunction()

# Keeps pirkit's warnings out of a library's headers.
function(pirkit_system_headers target)
  get_target_property(headers ${target} INTERFACE_INCLUDE_DIRECTORIES)
  set_target_properties(${target} PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${headers}")
endfunction()

pirkit_plain_library(CLI11::CLI11 ${cli11_source}/include)
pirkit_plain_library(Eigen3::Eigen ${eigen3_source})
pirkit_plain_library(simdjson::simdjson ${simdjson_source}/singleheader
  ${simdjson_source}/singleheader/simdjson.cpp)

pirkit_plain_library(fmt::fmt ${fmtlib_source}/include ${fmtlib_source}/src/format.cc)
# Current Clang rejects the checks that this version makes of its own format strings.
target_compile_definitions(fmt PRIVATE FMT_CONSTEVAL=)

file(GLOB sources ${yaml-cpp_source}/src/*.cpp)
pirkit_plain_library(yaml-cpp::yaml-cpp ${yaml-cpp_source}/include ${sources})
target_compile_definitions(yaml-cpp PUBLIC YAML_CPP_STATIC_DEFINE)
# This version counts on a header that current standard libraries no longer bring along.
target_compile_options(yaml-cpp PRIVATE -include cstdint)
set_target_properties(yaml-cpp PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

set(sources adler32 crc32 inffast inflate inftrees zutil)
list(TRANSFORM sources REPLACE ".+" "${zlib_source}/\\0.c")
pirkit_plain_library(ZLIB::ZLIB ${zlib_source} ${sources})

set(ABSL_PROPAGATE_CXX_STD ON)
add_subdirectory(${abseil_source} abseil)
pirkit_system_headers(absl_config)

# Generated code fits only the version of protobuf that made it. Building protoc takes minutes, so
# an installed one of that version is preferred.
find_program(PIRKIT_PROTOC protoc HINTS ${PIRKIT_HOST_BIN} NO_CMAKE_FIND_ROOT_PATH)
execute_process(COMMAND ${PIRKIT_PROTOC} --version OUTPUT_VARIABLE version ERROR_QUIET)
if(version MATCHES " 3\\.21\\.")
  set(protobuf_BUILD_PROTOC_BINARIES OFF)
  add_executable(protobuf::protoc IMPORTED GLOBAL)
  set_target_properties(protobuf::protoc PROPERTIES IMPORTED_LOCATION ${PIRKIT_PROTOC})
elseif(CMAKE_CROSSCOMPILING)
  unset(PIRKIT_PROTOC CACHE)
  message(FATAL_ERROR "A cross build needs protoc 3.21. Name it in PIRKIT_PROTOC, or build the "
    "target protoc for this machine with PIRKIT_DEPENDENCIES_FROM_SOURCE.")
endif()
set(protobuf_BUILD_TESTS OFF)
set(protobuf_INSTALL OFF)
set(protobuf_WITH_ZLIB OFF)
add_subdirectory(${protobuf_source} protobuf)
pirkit_system_headers(libprotobuf-lite)

set(gtest ${googletest_source}/googletest)
set(gmock ${googletest_source}/googlemock)
pirkit_plain_library(GTest::gmock "${gtest}/include;${gmock}/include"
  ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc)
target_include_directories(gmock PRIVATE ${gtest} ${gmock})
target_compile_options(gmock PRIVATE -O0)
pirkit_plain_library(GTest::gtest_main ${gtest}/include ${gtest}/src/gtest_main.cc)
target_link_libraries(gtest_main PUBLIC gmock)
