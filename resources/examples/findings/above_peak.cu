// Each element is read once and written once, but the count multiplies by the four floats in it twice.

#include "stream.h"

int main(int argc, char** argv) {
  print_bandwidth(size_t{1} << 30, 4, is_fixed(argc, argv) ? 2 : 8);
}
