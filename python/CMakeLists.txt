option(PIRKIT_PYTHON "Build the Python module, which needs nanobind from pip" OFF)
if(NOT PIRKIT_PYTHON)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

pirkit_glob(sources bindings/*.cc)
nanobind_add_module(pirkit_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
pirkit_configure(pirkit_python)
target_link_libraries(pirkit_python PRIVATE pirkit_model)
target_compile_definitions(pirkit_python PRIVATE PIRKIT_VERSION="${PROJECT_VERSION}")
set_target_properties(pirkit_python PROPERTIES OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/pirkit)

# Paddle has a `pir::` of its own. Hidden visibility leaves some template instances exported, so the
# linker hides all but the entry point.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
  target_link_options(pirkit_python PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()

if(SKBUILD)
  install(TARGETS pirkit_python LIBRARY DESTINATION pirkit COMPONENT python)
  install(TARGETS pirkit RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
else()
  # Completes the package in the build folder, so that PYTHONPATH=BUILD/python finds it.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} pirkit/*.*)
  foreach(module ${modules})
    configure_file(${module} ${module} COPYONLY)
  endforeach()
endif()
