# It sees the document and nothing of the analysis, so a writer cannot choose what to say.
find_package(nlohmann_json REQUIRED)
truelap_library(truelap_writers PUBLIC truelap_document PRIVATE nlohmann_json::nlohmann_json)
