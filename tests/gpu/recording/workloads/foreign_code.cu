// Built twice into one program: with FOREIGN for another GPU, and without for this one. It launches the
// foreign kernel three times; given an argument, after a kernel that runs.

void launch_foreign();

#ifdef FOREIGN
__global__ void foreign() {}

void launch_foreign() {
  foreign<<<1, 1>>>();
}
#else
__global__ void native() {}

int main(int argc, char**) {
  if (argc > 1) native<<<1, 1>>>();
  for (int launch = 0; launch < 3; ++launch) launch_foreign();
  cudaDeviceSynchronize();
}
#endif
