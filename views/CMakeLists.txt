# QCustomPlot's package needs PrintSupport to be found first.
find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets Svg PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_package(ZLIB REQUIRED)

truelap_library(truelap_views
  PUBLIC truelap_index truelap_sections truelap_writers Qt6::Widgets
  PRIVATE Qt6::Svg ZLIB::ZLIB QCustomPlotQt6::QCustomPlotQt6)
set_target_properties(truelap_views PROPERTIES AUTOMOC ON)
