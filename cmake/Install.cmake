# Installs the program, the public headers and the CMake package. The conformance programs and the
# suite are installed by tools/conformance/programs.cmake, and the wheel by python/CMakeLists.txt.

# The one target that users link, whether they find the package or add this project as a subfolder.
add_library(pirkit_all INTERFACE)
target_link_libraries(pirkit_all INTERFACE pirkit_model)
add_library(pirkit::pirkit ALIAS pirkit_all)

if(SKBUILD)
  if(PIRKIT_DEPENDENCIES_FROM_SOURCE)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/_deps/licenses DESTINATION ${SKBUILD_METADATA_DIR}
      COMPONENT python)
  endif()
  return()
endif()

# Lets the programs find libraries that came from outside the system's folders.
set_target_properties(pirkit pirkit-conformance pirkit-regen PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS pirkit)
install(FILES LICENSE TYPE DOC)

# Such a build is for giving away. The libraries would be of no use without their dependencies.
if(PIRKIT_DEPENDENCIES_FROM_SOURCE)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/_deps/licenses TYPE DOC)
  string(TOLOWER pirkit-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} package_name)
  string(REPLACE darwin macos package_name ${package_name})
  configure_file(cmake/Package.cmake.in Package.cmake @ONLY)
  return()
endif()

set_target_properties(pirkit_all PROPERTIES EXPORT_NAME pirkit)
get_property(libraries GLOBAL PROPERTY PIRKIT_LIBRARIES)
install(TARGETS pirkit_all ${libraries} EXPORT pirkit)
install(DIRECTORY ir/include/ semantics/include/ analysis/include/ transform/include/
  translate/include/ model/include/ TYPE INCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/pirkit)
install(EXPORT pirkit NAMESPACE pirkit:: FILE pirkit-targets.cmake DESTINATION ${package})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(pirkit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/pirkit-config.cmake cmake/Dependencies.cmake
  ${PROJECT_BINARY_DIR}/pirkit-config-version.cmake DESTINATION ${package})
