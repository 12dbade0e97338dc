# CPack reads this once for each generator. Neither package has the example programs, which are tied to the
# toolkit that built them.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  list(REMOVE_ITEM CPACK_COMPONENTS_ALL bundled examples python)
else()
  set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
  set(CPACK_COMPONENTS_ALL cli bundled)
endif()
