// Runs the scenario that its argument names. The pairs that each should give are in subtractions_test.cpp.
#include <cstring>

#include "arithmetic.h"
#include "objects.h"
#include "order.h"

int main(int, char** arguments) {
  for (const Scenario* scenario = Scenario::first; scenario; scenario = scenario->next) {
    if (std::strcmp(scenario->name, arguments[1]) != 0) continue;
    scenario->body();
    std::exit(0);
  }
  return 1;
}
