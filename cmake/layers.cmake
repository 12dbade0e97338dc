# Each folder is one target. A target sees only the headers of the targets that it links, so an include
# that crosses the layers fails to compile.

add_library(truelap_warnings INTERFACE)
target_compile_options(truelap_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Werror;-Wno-missing-field-initializers>"
  # GCC 12 reports overlaps that cannot happen in std::string (GCC bug 105329), and takes the .cpp files
  # of a unity build for headers.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-subobject-linkage>")

function(truelap_folders)
  foreach(folder IN LISTS ARGN)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
      add_subdirectory("${folder}")
    endif()
  endforeach()
endfunction()

# Lets `target` include this folder's headers by their path from the project's root.
function(truelap_expose_folder target scope)
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(root "${PROJECT_BINARY_DIR}/include/${target}")
  get_filename_component(parent "${root}/${folder}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${root}")
endfunction()

# truelap_library(name [PUBLIC targets...] [PRIVATE targets...]): all sources in and below this folder, but for
# folders that are targets themselves.
function(truelap_library name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cpp *.h)
  file(GLOB inner RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
  foreach(list IN LISTS inner)
    get_filename_component(folder "${list}" DIRECTORY)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  add_library(${name} STATIC ${sources})
  truelap_expose_folder(${name} PUBLIC)
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE} truelap_warnings)
endfunction()

# truelap_program(name targets...): all sources in and below this folder.
function(truelap_program name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_executable(${name} ${sources})
  truelap_expose_folder(${name} PRIVATE)
  target_link_libraries(${name} PRIVATE ${ARGN} truelap_warnings)
endfunction()
