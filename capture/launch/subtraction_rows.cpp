#include "capture/launch/subtraction_rows.h"

#include <algorithm>
#include <bit>
#include <set>

namespace truelap::launch {
namespace {

using records::Operands;

/// A value as Python holds it, in the form of a record's operands.
std::int64_t as_operand(Operands operands, Duration value) {
  if (operands == Operands::nanoseconds) return ns(value);
  if (operands == Operands::seconds) return std::bit_cast<std::int64_t>(static_cast<double>(ns(value)) / 1e9);
  return ns(value) / 1000 * 1000 % records::time_zone_step;
}

/// The same where Python may round the other way: time.clock_gettime() adds the two parts, and from 3.15 a
/// datetime takes the nearest microsecond.
std::int64_t as_other_operand(Operands operands, Duration value) {
  if (operands == Operands::nanoseconds) return ns(value);
  if (operands == Operands::time_of_day)
    return as_operand(operands, std::chrono::round<std::chrono::microseconds>(value));
  return std::bit_cast<std::int64_t>(static_cast<double>(value / 1s) +
                                     static_cast<double>(ns(value % 1s)) * 1e-9);
}

/// Reads by the number that Python made of them, and then by time.
class ReadsByOperand {
 public:
  ReadsByOperand(const Trace& trace, const std::vector<ClockReadId>& reads, Operands operands) {
    for (const ClockReadId id : reads) {
      const ClockRead read = trace.clock_reads[id];
      if (operands == Operands::time_of_day && trace.clocks[read.clock].kind != ClockKind::settable) continue;
      const std::int64_t operand = as_operand(operands, read.value);
      entries_.push_back({operand, read.time, id});
      if (const std::int64_t other = as_other_operand(operands, read.value); other != operand)
        others_.push_back({other, read.time, id});
    }
    std::sort(entries_.begin(), entries_.end());
    std::sort(others_.begin(), others_.end());
  }

  /// Two reads close together can still give one number, as a datetime. The program then holds the later, as
  /// a rule.
  ClockReadId last_before(std::int64_t operand, Time time, ClockReadId limit = no_id) const {
    for (const std::vector<Entry>* among : {&entries_, &others_}) {
      const auto after = std::lower_bound(among->begin(), among->end(), Entry{operand, time, limit});
      if (after != among->begin() && after[-1].operand == operand) return after[-1].id;
    }
    return no_id;
  }

 private:
  struct Entry {
    std::int64_t operand;
    Time time;
    ClockReadId id;

    auto operator<=>(const Entry&) const = default;
  };

  std::vector<Entry> entries_;
  std::vector<Entry> others_;  ///< Second, since one read's may be its neighbour's usual number.
};

}  // namespace

std::uint32_t SubtractionRows::reader(const records::ClockRead& record, const NativeCalls& calls) {
  machine_code::Stack stack;
  for (const auto& [file, address] : calls) {
    const auto module = static_cast<std::uint32_t>(std::ranges::find(files_, file) - files_.begin());
    if (module == files_.size()) {
      files_.push_back(file);
      native_.modules.push_back(file->usable ? file->path : "");
    }
    stack.push_back({module, address});
  }
  const auto [place, is_new] = readers_.try_emplace({record.function, record.clock, stack}, readers_.size());
  if (is_new) native_.readers.push_back({record.function, record.clock, std::move(stack)});
  return place->second;
}

void SubtractionRows::match_seen() {
  Trace& draft = builder_.draft();
  std::set<SiteId> deadlines;
  for (const Seen& one : seen_) {
    if (one.record.only_compared != 0) deadlines.insert(one.site);
  }
  std::map<Operands, ReadsByOperand> indexes;
  for (const auto& [record, time, site] : seen_) {
    if (record.operands > Operands::time_of_day) continue;
    const ReadsByOperand& reads =
        indexes.try_emplace(record.operands, draft, python_reads_, record.operands).first->second;
    const ClockReadId stop = reads.last_before(record.stop, time);
    if (stop == no_id) continue;
    const ClockReadId start = reads.last_before(record.start, draft.clock_reads[stop].time, stop);
    if (start == no_id || draft.clock_reads[start].clock != draft.clock_reads[stop].clock) continue;
    if (!deadlines.contains(site)) {
      draft.subtractions.push_back({stop, start, site});
    } else {
      for (const ClockReadId read : {start, stop})
        draft.clock_reads.plain().column<&ClockRead::use>()[read] = ReadUse::deadline;
    }
  }
}

void SubtractionRows::follow_machine_code() {
  Trace& draft = builder_.draft();
  std::ranges::stable_sort(native_reads_, {},
                           [&](const auto& read) { return draft.clock_reads[read.first].time; });
  for (const auto& [id, reader] : native_reads_)
    native_.reads.push_back({reader, draft.clock_reads[id].thread});
  const machine_code::Subtractions result = machine_code::find_subtractions(native_);

  std::vector<SiteId> sites;
  for (const machine_code::Stack& place : result.places) {
    NativeCalls calls;
    for (const machine_code::Address& at : place) calls.emplace_back(files_[at.module], at.address);
    sites.push_back(native_site(calls, builder_));
  }
  for (const machine_code::Subtraction& one : result.found)
    draft.subtractions.push_back(
        {native_reads_[one.stop].first, native_reads_[one.start].first, sites[one.place]});

  std::vector<bool> is_seed(native_.readers.size());
  for (const std::uint32_t reader : result.seeds) is_seed[reader] = true;
  for (const auto& [id, reader] : native_reads_) {
    if (is_seed[reader]) draft.clock_reads.plain().column<&ClockRead::use>()[id] = ReadUse::seed;
  }
}

void SubtractionRows::finish() && {
  match_seen();
  if (!native_reads_.empty()) follow_machine_code();
}

}  // namespace truelap::launch
