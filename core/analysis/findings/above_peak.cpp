#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

using numbers::Quantity;

/// Clocks boost a little beyond what the card states.
constexpr double margin = 1.02;

/// The peak that a reading's bytes are held to, and whether that is the link's.
std::pair<std::optional<double>, bool> peak_for_bytes(const Subject& subject, const Reading& reading) {
  const work::Card card = subject.card_of(reading);
  bool to_device = false, to_host = false, stays = reading.own.kernels > 0;
  subject.for_each_operation(reading, [&](const Operation& operation) {
    const std::string& name = subject.trace.names[subject.trace.works[operation.work].name];
    (name == "Copy HtoD" ? to_device : name == "Copy DtoH" ? to_host : stays) = true;
  });
  if (stays || !card.link_bytes_per_second || (!to_device && !to_host))
    return {card.memory_bytes_per_second, false};
  return {*card.link_bytes_per_second * (to_device + to_host), true};
}

}  // namespace

std::optional<Finding> find_above_peak(const Subject& subject) {
  // With several GPUs, a program may print their sum.
  if (subject.trace.devices.size() != 1) return std::nullopt;
  for (const Quantity quantity : {Quantity::bytes, Quantity::flops}) {
    std::optional<Finding> finding = subject.about_fastest(quantity);
    if (!finding) continue;
    const figures::Figure& figure = subject.all_figures[finding->evidence.figure];
    const Reading reading = subject.reading(*finding);
    const auto [peak, is_link] = quantity == Quantity::bytes
                                     ? peak_for_bytes(subject, reading)
                                     : std::pair(subject.card_of(reading).operations_per_second, false);
    const double rate = figure.per_second(quantity).value_or(0);
    if (!peak || rate <= margin * *peak) continue;
    const bool may_be_cached = quantity == Quantity::bytes && !is_link;
    const std::optional<bool> fits = subject.fits_in_cache(reading);
    finding->size = std::chrono::round<Duration>(reading.value * (rate / *peak - 1));
    finding->supersedes = "warm-cache";
    if (const auto cache = subject.card_of(reading).l2_bytes; cache && may_be_cached)
      finding->with("l2_bytes", *cache);
    return finding->with("limit", quantity == Quantity::flops ? "arithmetic"
                                  : is_link                   ? "link"
                                                              : "memory")
        .with("peak", *peak)
        .with("factor", rate / *peak)
        .with("reason", figure.rests_on_wrong_reading() ? "wrong-reading"
                        : !may_be_cached                ? "overcounted"
                        : fits == true                  ? "cache"
                                                        : "cache-or-count");
  }
  return std::nullopt;
}

}  // namespace truelap::findings
