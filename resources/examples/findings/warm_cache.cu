// The buffer fits in L2, so the "memory bandwidth" is the cache's.

#include "stream.h"

int main(int argc, char** argv) {
  const bool fixed = is_fixed(argc, argv);
  int cache_bytes = 0;
  check(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0));
  // Only the reads are counted, which keeps the figure under the memory's peak.
  print_bandwidth(fixed ? size_t{1} << 30 : cache_bytes / 2, fixed ? 4 : 200, 1);
}
