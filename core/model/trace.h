#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/model/entities.h"
#include "core/model/progress.h"
#include "core/model/rows.h"
#include "core/model/run_info.h"

namespace truelap {

/// Everything observed of one run, and no conclusions. Shared as `const` once built.
struct Trace {
  RunInfo info;
  std::vector<Gap> gaps;
  std::vector<Notice> notices;
  std::vector<OutputChunk> output;

  std::vector<Process> processes;
  std::vector<Thread> threads;
  std::vector<Device> devices;
  std::vector<Stream> streams;
  std::vector<std::string> names;
  std::vector<Work> works;
  std::vector<Api> apis;
  std::vector<CallCost> call_costs;
  std::vector<HostClock> clocks;
  std::vector<Frame> frames;
  std::vector<Site> sites;
  std::vector<SourceFile> sources;
  std::vector<SourceLine> source_lines;
  std::vector<KernelSummary> summaries;
  std::vector<Fingerprint> fingerprints;  ///< Only in the runs of `truelap verify`.

  // Each table is sorted by its first column.
  Calls calls;
  Operations operations;
  ElapsedTimes elapsed_times;
  EventStamps event_stamps;
  ClockReads clock_reads;
  Subtractions subtractions;
  TaskSwitches task_switches;
  Samples samples;
  Overheads overheads;
  Ranges ranges;
  Allocations allocations;
  Migrations migrations;
  Conditions conditions;

  ApiKind kind_of_call(CallId call) const { return apis[calls[call].api].kind; }
  const Work& work_of(OperationId operation) const { return works[operations[operation].work]; }

  bool operator==(const Trace&) const = default;
};

/// The runs of one `.truelap` file, in the order they were made.
struct Capture {
  std::vector<std::shared_ptr<const Trace>> runs;
};

/// Reads the pages that are still in the capture's file, on every core, for as long as there is room. Throws
/// Error.
void read_pages(const Capture& capture, const RoomForPages& room, const Progress& progress);

/// From the first call, operation, clock read or range to the end of the last. O(n), but it reads no page.
Interval extent(const Trace& trace);

std::uint64_t lost_records(const Trace& trace);

/// Throws Error, naming the table and row, unless every id, enumerator and time is in range and every table
/// is sorted. All other code relies on this, so a trace from a file must pass it first. O(n). Pages that are
/// still in their file are checked as they are read.
void validate(const Trace& trace);

/// How many there are of each thing that a row in a page refers to.
struct RowLimits {
  std::size_t threads = 0, apis = 0, streams = 0, sites = 0, works = 0, calls = 0, clocks = 0;
};
RowLimits limits_of(const Trace& trace);

/// The same check, for some neighbouring rows.
void validate(const Calls::Plain& calls, const RowLimits& limits);
void validate(const Operations::Plain& operations, const RowLimits& limits);
void validate(const ClockReads::Plain& reads, const RowLimits& limits);
void validate(const Samples::Plain& samples, const RowLimits& limits);

}  // namespace truelap
