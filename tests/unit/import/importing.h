#pragma once

#include <gmock/gmock.h>

#include <string>

#include "core/import/open_file.h"
#include "core/model/error.h"
#include "core/store/database.h"
#include "tests/support/scratch_folder.h"

namespace truelap::importers {

using testing::HasSubstr;

inline std::string made_up(const std::string& name) {
  return contents_of(TRUELAP_SOURCE "/tests/unit/import/data/" + name);
}

inline std::string database_from(const std::string& sql) {
  const ScratchFolder folder;
  store::write_database(folder / "made",
                        [&sql](store::Database& database) { database.execute(sql + "; BEGIN"); });
  return contents_of(folder / "made");
}

inline Trace imported(const std::string& bytes) {
  const ScratchFolder folder;
  return *open_file(folder.write("input", bytes)).runs.at(0);
}

inline std::string refusal_of(const std::string& bytes) {
  try {
    imported(bytes);
    return "accepted";
  } catch (const Error& error) {
    return error.what();
  }
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (auto place = text.find(from); place != std::string::npos; place = text.find(from, place + to.size())) {
    text.replace(place, from.size(), to);
  }
  return text;
}

/// The kernels' count and sum as expected.tsv has them, such as "3 1200" or "1 NA".
inline std::string kernel_totals(const Trace& trace) {
  std::uint64_t kernels = 0;
  std::optional<Duration> sum;
  for (OperationId id = 0; id < trace.operations.size(); ++id) {
    if (trace.work_of(id).kind != WorkKind::kernel) continue;
    ++kernels;
    sum = sum.value_or(0ns) + trace.operations[id].interval().length();
  }
  for (const KernelSummary& summary : trace.summaries) {
    if (trace.works[summary.work].kind != WorkKind::kernel) continue;
    kernels += summary.launches;
    if (summary.total) sum = sum.value_or(0ns) + *summary.total;
  }
  return std::to_string(kernels) + " " + (sum ? std::to_string(ns(*sum)) : "NA");
}

}  // namespace truelap::importers
