// Runs the Arm program that has this one's name with ".arm" added.
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char** arguments) {
  static char path[PATH_MAX];
  if (readlink("/proc/self/exe", path, sizeof path - sizeof ".arm") < 0) return 127;
  char* first[] = {
      "qemu-aarch64-static", "-L", SYSROOT, "-0", arguments[0], realpath(strcat(path, ".arm"), NULL)};
  char** all = calloc(1, sizeof first + count * sizeof *all);
  memcpy(all, first, sizeof first);
  memcpy(all + sizeof first / sizeof *first, arguments + 1, (count - 1) * sizeof *all);
  execv("/usr/bin/qemu-aarch64-static", all);
  return 127;
}
