set(TRUELAP_RECORDER_SANITIZER "" CACHE STRING
  "thread or address: instrument the libraries that run inside the target, and their tests' target")
add_library(truelap_recorder_sanitizer INTERFACE)
if(TRUELAP_RECORDER_SANITIZER)
  target_compile_options(truelap_recorder_sanitizer INTERFACE -g -fsanitize=${TRUELAP_RECORDER_SANITIZER})
  target_link_options(truelap_recorder_sanitizer INTERFACE -fsanitize=${TRUELAP_RECORDER_SANITIZER})
endif()

# truelap_target_library(name targets...): a library that runs inside the target, from the sources in this
# folder. It needs no C++ runtime, so it cannot clash with the target's.
function(truelap_target_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(${name} SHARED ${sources})
  truelap_expose_folder(${name} PUBLIC)
  target_link_libraries(${name} PUBLIC ${ARGN}
    PRIVATE truelap_warnings truelap_recorder_sanitizer Threads::Threads ${CMAKE_DL_LIBS})
  target_compile_options(${name} PRIVATE -O2 -fno-exceptions -fno-rtti -fno-plt)
  # Lazy binding would run the dynamic linker inside a timed span. Its threads and handlers outlive dlclose.
  target_link_options(${name} PRIVATE LINKER:--as-needed,-z,now,-z,nodelete)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
endfunction()

truelap_folders(spool clocks inject attach machine_code launch)
