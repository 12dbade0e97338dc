// It is built with -G, which turns the device code's optimisation off. `debug_build.fixed` is the same source
// without it.

#include "stream.h"

int main() {
  print_bandwidth(size_t{1} << 30, 4, 2);
}
