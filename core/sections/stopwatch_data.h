#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

Members location_data(const Location& location);

}  // namespace truelap::sections
