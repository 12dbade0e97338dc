#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_warm_cache(const Subject& subject) {
  std::optional<Finding> finding = subject.about_fastest(numbers::Quantity::bytes);
  if (!finding || subject.stopwatch.verdict == Verdict::wrong) return std::nullopt;
  const Reading reading = subject.reading(*finding);
  if (2 * reading.ledger[Term::kernels] < reading.value || subject.fits_in_cache(reading) != true)
    return std::nullopt;
  const work::LiveMemory live = subject.memory_during(reading);
  finding->size = reading.ledger[Term::kernels];
  return finding->with("live_bytes", std::llround(live.device + live.managed))
      .with("l2_bytes", subject.card_of(reading).l2_bytes.value_or(0));
}

}  // namespace truelap::findings
