#include "capture/launch/run_keeper.h"

#include <sys/resource.h>

#include "capture/launch/log_trimming.h"
#include "capture/launch/spool_folder.h"

namespace truelap::launch {

void keep_trimming(const std::filesystem::path& folder, const Repeater::Pause& pause) {
  const std::int64_t keep = read_control(folder).keep;
  // The spool then holds a quarter more than is wanted, at most.
  while (pause(std::clamp<Duration>(Duration(keep / 4), 50ms, 10s))) trim_run(folder, spool_stamp() - keep);
}

void save_at_ends_of_stretches(const std::filesystem::path& folder, const std::function<bool()>& save,
                               const Repeater::Pause& pause) {
  constexpr Duration look_period = 50ms;
  constexpr int lowest_priority = 19;
  /// A save reads the whole spool, so it rests this many times as long before the next.
  constexpr int rest = 4;
  /// Work that never finishes, such as a persistent kernel, is waited for this often.
  constexpr int most_tries = 4;
  setpriority(PRIO_PROCESS, gettid(), lowest_priority);
  std::int64_t saved_end = 0;
  for (int tries = 0; pause(look_period);) {
    const records::Control control = read_control(folder);
    const std::int64_t now = spool_stamp();
    const std::int64_t end = control.until <= now ? control.until : control.range_closed;
    if (end == saved_end) continue;
    if (save() || ++tries == most_tries) {
      saved_end = end;
      tries = 0;
    }
    if (!pause(Duration(spool_stamp() - now) * (rest << tries))) return;
  }
}

}  // namespace truelap::launch
