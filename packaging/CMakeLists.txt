# Components: `cli` is the command and the recorder, `gui` the window, `examples` the example programs, `python` the
# wheel's package, and `bundled` the shared libraries that it and the archive carry. The folders are fixed, because the
# programs find lib/truelap and share/truelap from their own place.

# DT_RPATH, unlike DT_RUNPATH, also serves the bundled libraries' own dependencies.
set_target_properties(truelap PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/truelap/bundled")
target_link_options(truelap PRIVATE LINKER:--disable-new-dtags)
add_custom_target(cli_component)
foreach(target truelap truelap_spool truelap_clocks truelap_inject truelap_attach truelap_counters)
  if(TARGET ${target})
    install(TARGETS ${target} COMPONENT cli RUNTIME DESTINATION bin LIBRARY DESTINATION lib/truelap)
    add_dependencies(cli_component ${target})
  endif()
endforeach()

set(examples "${PROJECT_BINARY_DIR}/share/truelap/examples")
install(DIRECTORY "${examples}" DESTINATION share/truelap COMPONENT cli
  FILES_MATCHING REGEX "\\.(cu|h|py|truelap)$")
install(DIRECTORY "${examples}" DESTINATION share/truelap COMPONENT examples USE_SOURCE_PERMISSIONS
  REGEX "\\.(cu|h|py|truelap)$" EXCLUDE)

set(man_page "${CMAKE_CURRENT_BINARY_DIR}/truelap.1")
add_custom_command(OUTPUT "${man_page}" DEPENDS truelap man_page.cmake truelap.1.in VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:truelap>" "-DOUTPUT=${man_page}" "-DVERSION=${PROJECT_VERSION}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/man_page.cmake")
add_custom_target(man_page ALL DEPENDS "${man_page}")
add_dependencies(cli_component man_page example_files)
install(FILES "${man_page}" DESTINATION share/man/man1 COMPONENT cli)
install(FILES truelap.bash DESTINATION share/bash-completion/completions RENAME truelap COMPONENT cli)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION share/doc/truelap COMPONENT cli OPTIONAL)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION share/doc/truelap COMPONENT cli)

if(TARGET truelap-gui)
  install(TARGETS truelap-gui COMPONENT gui RUNTIME DESTINATION bin)
  install(FILES truelap.desktop DESTINATION share/applications COMPONENT gui)
  install(FILES truelap.xml DESTINATION share/mime/packages COMPONENT gui)
  install(FILES "${PROJECT_SOURCE_DIR}/resources/icons/truelap.svg"
    DESTINATION share/icons/hicolor/scalable/apps COMPONENT gui)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS qt6-qpa-plugins)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-inter)
endif()

install(CODE "set(program \"$<TARGET_FILE:truelap>\")
  include(\"${CMAKE_CURRENT_SOURCE_DIR}/bundle_libraries.cmake\")" COMPONENT bundled EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME truelap)
set(CPACK_PACKAGE_CONTACT "The Truelap project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Shows where and why a CUDA program's timers disagree")
set(CPACK_PACKAGE_DESCRIPTION "Truelap runs an unmodified CUDA program, recovers its own stopwatch readings,
lines them up with what the GPU did, and accounts for the difference.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "truelap-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/package_contents.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openssh-client)
include(CPack)
