truelap_library(truelap_window PUBLIC truelap_views PRIVATE truelap_exports truelap_import truelap_store Qt6::Svg)
set_target_properties(truelap_window PROPERTIES AUTOMOC ON)

set(icon "${PROJECT_SOURCE_DIR}/resources/icons/truelap.svg")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${icon}")
file(READ "${icon}" icon_text)
file(CONFIGURE OUTPUT generated/built_in.h @ONLY CONTENT [[
#pragma once
constexpr const char* truelap_icon = R"svg(@icon_text@)svg";
constexpr const char* truelap_version = "@PROJECT_VERSION@";
]])
target_include_directories(truelap_window PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
