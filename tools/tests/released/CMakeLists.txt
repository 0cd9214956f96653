# The same tests for each release that has a folder here.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */library.cc)
foreach(program ${programs})
  get_filename_component(release ${program} DIRECTORY)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${release})

  # Built as a user's program: with the public headers alone, and without our warnings.
  add_executable(released-${release} ${program})
  target_link_libraries(released-${release} PRIVATE pirkit::pirkit)
  target_compile_options(released-${release} PRIVATE -O0)
  add_test(NAME released.${release}.library COMMAND released-${release} ${folder}/stored)

  foreach(script commands files protocol)
    add_test(NAME released.${release}.${script}
      COMMAND ${Python3_EXECUTABLE} -B ${folder}/${script}.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  endforeach()
endforeach()
