// The main thread times a parallel region whose threads share out the work. The team grows from round to
// round.
#include <omp.h>

#include "busy.h"

int main() {
  warm_up();
  for (int threads = 1; threads <= 16; threads *= 2) {
    const double start = omp_get_wtime();
#pragma omp parallel num_threads(threads)
    {
      busy<<<1, 1>>>(32'000'000 / threads);
      cudaDeviceSynchronize();
    }
    std::printf("%2d threads: %.6f s\n", threads, omp_get_wtime() - start);
  }
}
