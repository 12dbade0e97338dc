#include "capture/inject/experiment.h"

#include <cstdlib>
#include <span>

#include "capture/inject/calls.h"
#include "capture/inject/interventions.h"

namespace truelap::inject::experiment {
namespace {

using records::CallKind;
using records::Intervention;

Intervention planned = Intervention::none;
std::array<spool::Visit, records::most_intervened_sites> sites;
std::size_t site_count = 0;
__thread bool is_stopping [[gnu::tls_model("initial-exec")]];

spool::Visit visit_of(spool::ThreadLog& log) {
  spool::Visit visit{log.fingerprint()};
  for (const spool::Visit& site : std::span(sites).first(site_count)) {
    if (site.fingerprint == visit.fingerprint) visit.roles |= site.roles;
  }
  return visit;
}

/// `stream` is that of an event, or null for a clock.
void intervene(spool::ThreadLog& log, std::uint8_t roles, const StreamArgument* stream) {
  const bool starts = (roles & records::starts_span) != 0;
  if (roles == 0 || (!starts && planned != Intervention::wait)) return;
  const spool::Unnoticed unnoticed;
  if (is_any_stream_capturing()) return interventions::note(log, records::Trouble::capturing);
  if (planned == Intervention::wait) interventions::wait(log);
  if (planned == Intervention::cold) interventions::evict(log, stream);
  if (planned == Intervention::hold && stream) interventions::hold(log, *stream);
}

spool::Visit before_clock_read() {
  const spool::CurrentLog log;
  if (!log) return {};
  const spool::Visit visit = visit_of(*log);
  intervene(*log, visit.roles, nullptr);
  return visit;
}

}  // namespace

void prepare() {
  char* text = std::getenv(records::experiment_variable);
  if (!text) return;
  const auto next = [&text] { return std::strtoull(text, &text, 16); };
  planned = static_cast<Intervention>(next());
  const auto patience = static_cast<std::int64_t>(next());
  for (; site_count < sites.size() && *text == ' '; ++site_count)
    sites[site_count] = {next(), static_cast<std::uint8_t>(next())};
  if (site_count == 0 || interventions::prepare(patience))
    spool::process.before_clock_read = before_clock_read;
}

spool::Visit before_call(spool::ThreadLog& log, const DriverFunction& function,
                         const StreamArgument& stream) {
  const CallKind kind = function.kind;
  if (function.effect == Effect::ends_context) interventions::forget_contexts();
  if (kind == CallKind::launch || kind == CallKind::graph_launch || kind == CallKind::copy ||
      kind == CallKind::memset || kind == CallKind::event_record)
    interventions::use(stream.context);
  const bool may_wait = kind == CallKind::event_wait || kind == CallKind::stream_wait ||
                        kind == CallKind::device_wait || kind == CallKind::free ||
                        kind == CallKind::module_load;
  if (may_wait && interventions::release()) interventions::note(log, records::Trouble::waited_while_held);
  if (kind != CallKind::event_record) return {};
  const spool::Visit visit = visit_of(log);
  is_stopping = (visit.roles & records::stops_span) != 0;
  intervene(log, visit.roles, &stream);
  return visit;
}

void after_event_record() {
  if (std::exchange(is_stopping, false)) interventions::release();
}

}  // namespace truelap::inject::experiment
