# The dependencies' released sources, as Debian 12 keeps them, and their place on this machine.

# The path of each in a mirror's pool/main, and then its SHA-256.
set(pirkit_pins
  a/abseil/abseil_20220623.1.orig.tar.gz
  abfe2897f3a30edaa74bc34365afe3c2a3cd012091a97dc7e008f7016adcd5fe
  c/cli11/cli11_2.1.2+ds.orig.tar.xz
  8143d20b688e98ccce8e24562d3b68e5f47c12e896c42c7ca8553dbde5bed55d
  e/eigen3/eigen3_3.4.0.orig.tar.bz2
  b4c198460eba6f28d34894e3a5710998818515104d6e74e5cc331ce31e46e626
  f/fmtlib/fmtlib_9.1.0+ds1.orig.tar.gz
  84ce1c2d0be3a9863935137969dcec6970125caac032f82474640bfc81463583
  g/googletest/googletest_1.12.1.orig.tar.gz
  81964fe578e9bd7c94dfdb09c8e4d6e6759e19967e397dbea48d1c10e45d0df2
  p/protobuf/protobuf_3.21.12.orig.tar.gz
  930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53
  s/simdjson/simdjson_3.0.1.orig.tar.gz
  156b1bc5eb0561b2bd166b46d191fd3d95a3e709cc63761477d3b7aec2b6e9ed
  y/yaml-cpp/yaml-cpp_0.7.0+dfsg.orig.tar.xz
  dc63708605404e0b963e0ca3a9619d1c8270eda2839603e6fa0384e5e51e5312
  z/zlib/zlib_1.2.13.dfsg.orig.tar.bz2
  71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1)

# CMake's variable comes first, and then the environment's.
foreach(setting PIRKIT_DOWNLOADS PIRKIT_DEBIAN_MIRROR)
  if(NOT ${setting})
    set(${setting} "$ENV{${setting}}")
  endif()
endforeach()
if(NOT PIRKIT_DOWNLOADS)
  if(DEFINED ENV{XDG_CACHE_HOME})
    set(PIRKIT_DOWNLOADS "$ENV{XDG_CACHE_HOME}/pirkit/sources")
  elseif(DEFINED ENV{HOME})
    set(PIRKIT_DOWNLOADS "$ENV{HOME}/.cache/pirkit/sources")
  else()
    set(PIRKIT_DOWNLOADS "${CMAKE_BINARY_DIR}/sources")
  endif()
endif()
file(TO_CMAKE_PATH "${PIRKIT_DOWNLOADS}" PIRKIT_DOWNLOADS)

# Sets NAME_path, NAME_checksum and NAME_archive for each package, and lists the names in
# pirkit_packages.
set(pirkit_packages "")
while(pirkit_pins)
  list(POP_FRONT pirkit_pins path checksum)
  cmake_path(GET path FILENAME file)
  string(REGEX REPLACE "_.*" "" name ${file})
  list(APPEND pirkit_packages ${name})
  set(${name}_path ${path})
  set(${name}_checksum ${checksum})
  set(${name}_archive "${PIRKIT_DOWNLOADS}/${file}")
endwhile()

function(pirkit_is_downloaded name variable)
  set(found "")
  if(EXISTS "${${name}_archive}")
    file(SHA256 "${${name}_archive}" found)
  endif()
  string(COMPARE EQUAL "${found}" ${${name}_checksum} is_same)
  set(${variable} ${is_same} PARENT_SCOPE)
endfunction()

# Sets NAME_source to the folder.
function(pirkit_unpack name)
  cmake_path(GET ${name}_archive FILENAME file)
  string(REGEX REPLACE "\\.orig\\..*" "" folder ${CMAKE_CURRENT_BINARY_DIR}/sources/${file})
  if(NOT EXISTS ${folder})
    file(ARCHIVE_EXTRACT INPUT ${${name}_archive} DESTINATION ${folder}.part)
    file(GLOB top ${folder}.part/*)
    file(RENAME ${top} ${folder})
    file(REMOVE_RECURSE ${folder}.part)
  endif()
  set(${name}_source ${folder} PARENT_SCOPE)
endfunction()
