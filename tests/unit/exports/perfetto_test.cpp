#include <map>
#include <protozero/pbf_reader.hpp>
#include <sstream>

#include "tests/unit/exports/hostile_run.h"

namespace truelap {
namespace {

/// A message's fields by number. The numbers used below are those of Perfetto's .proto files.
struct Message {
  explicit Message(const std::string& bytes) {
    for (protozero::pbf_reader reader(bytes); reader.next();) {
      const std::uint32_t tag = reader.tag();
      switch (reader.wire_type()) {
        case protozero::pbf_wire_type::varint: numbers[tag] = reader.get_uint64(); break;
        case protozero::pbf_wire_type::fixed64: numbers[tag] = reader.get_fixed64(); break;
        default: texts[tag] = reader.get_string();
      }
    }
  }
  std::map<std::uint32_t, std::uint64_t> numbers;
  std::map<std::uint32_t, std::string> texts;
};

using Lengths = std::map<std::string, std::multiset<std::uint64_t>>;

/// Reads as Perfetto does: events in order of time, each end closing its track's latest begin.
Lengths slices_in(const std::string& trace) {
  std::map<std::uint64_t, std::string> tracks;
  std::map<std::uint64_t, std::string> names;
  std::multimap<std::uint64_t, Message> events;
  for (protozero::pbf_reader reader(trace); reader.next();) {
    Message packet(reader.get_string());
    EXPECT_EQ(packet.numbers[10], 1U);
    if (packet.texts.contains(60)) {
      Message track(packet.texts[60]);
      EXPECT_TRUE(!track.numbers.contains(5) || tracks.contains(track.numbers[5]));
      tracks[track.numbers[1]] = track.texts[2];
    } else if (packet.texts.contains(12)) {
      Message name(Message(packet.texts[12]).texts.at(2));
      names[name.numbers[1]] = name.texts[2];
    } else {
      events.emplace(packet.numbers.at(8), Message(packet.texts.at(11)));
    }
  }
  Lengths lengths;
  std::map<std::uint64_t, std::vector<std::pair<std::string, std::uint64_t>>> open;
  for (auto& [time, event] : events) {
    const std::string& track = tracks.at(event.numbers[11]);
    auto& stack = open[event.numbers[11]];
    if (event.numbers[9] == 4) lengths[track].insert(event.numbers.at(30));
    if (event.numbers[9] == 1) stack.emplace_back(track + "/" + names.at(event.numbers[10]), time);
    if (event.numbers[9] != 2) continue;
    lengths[stack.at(stack.size() - 1).first].insert(time - stack.back().second);
    stack.pop_back();
  }
  for (const auto& [track, stack] : open) EXPECT_TRUE(stack.empty()) << tracks[track];
  return lengths;
}

TEST(Perfetto, SlicesKeepTheirLengthsHoweverTheyOverlap) {
  const report::Report report = report::make_report(hostile_capture());
  std::ostringstream out;
  exports::write_perfetto(out, report);
  const Lengths lengths = slices_in(out.str());
  using testing::ElementsAre;
  const auto has = [](const std::string& name, auto values) {
    return testing::Contains(testing::Pair(HasSubstr(name), values));
  };
  EXPECT_THAT(lengths, has(hostile_name, ElementsAre(2'000'000, 2'000'000, 2'000'000)));
  EXPECT_THAT(lengths, has("Missed work/missed", ElementsAre(2'000'000, 2'000'000, 2'000'000)));
  EXPECT_THAT(lengths, has("ranges/load", ElementsAre(0, 20, 60, 80)));
  EXPECT_THAT(lengths, has("SM clock", ElementsAre(1980)));
  std::uint64_t ledgers = 0;
  for (const auto& [name, each] : lengths) {
    if (name.starts_with("Ledger/")) ledgers = std::accumulate(each.begin(), each.end(), ledgers);
  }
  const std::uint64_t reading = ns(report.runs[0].analysis.readings[0].value);
  EXPECT_THAT(lengths, has("Readings/bench.cu:10-12", ElementsAre(reading, reading, reading)));
  EXPECT_EQ(ledgers, 3 * reading);
}

}  // namespace
}  // namespace truelap
