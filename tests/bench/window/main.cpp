// Times the real window, drawn in software at 1920x1080, on a synthetic capture with 32 streams.

#include <unistd.h>

#include <QApplication>
#include <random>

#include <fmt/ranges.h>
#include <fstream>
#include "app/gui/window/main_window.h"
#include "core/model/error.h"
#include "core/store/capture_file.h"
#include "tests/bench/support/plain_tables.h"
#include "tests/bench/support/race.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/synthetic_program.h"
#include "views/common/qt_text.h"

namespace truelap {
namespace {

constexpr QSize screen_size(1920, 1080);
constexpr std::uint32_t small_capture = 100'000;

/// A host stopwatch and an event stopwatch round each batch of launches, which go to streams at random.
/// Each batch is a step, after which the GPU is idle and the thread is sampled.
void write_capture(const std::filesystem::path& path, std::uint32_t operations) {
  constexpr std::uint32_t batch = 1000;
  SyntheticProgram program;
  program.draft().calls.reserve(operations + operations / 100);
  program.draft().operations.reserve(operations);
  std::array<StreamId, 32> streams{};
  for (StreamId& stream : streams) stream = program.new_stream(StreamKind::blocking);
  std::array<std::string, 200> names;
  for (std::size_t index = 0; index < names.size(); ++index)
    names[index] = fmt::format("synthetic_kernel_{}", index);
  const EventId start = program.new_event();
  const EventId stop = program.new_event();
  std::mt19937 random(1);
  for (std::uint32_t done = 0; done < operations; done += batch) {
    program.read_clock(10);
    program.record(start, 11);
    for (std::uint32_t launch = 0; launch < batch; ++launch) {
      program.sleep(Duration{random() % 4000});
      const Duration length{1000 + random() % 200'000};
      const StreamId stream = streams[random() % streams.size()];
      program.launch(length, stream, names[launch * launch % 997 % names.size()]);
    }
    program.record(stop, 13);
    program.sync();
    program.read_clock(15);
    program.elapsed(start, stop);
    for (const std::uint32_t line : {30U, 31U}) program.spend(2ms, {{line, "prepare"}, {16}});
  }
  store::save_capture({{std::move(program).finish()}}, path);
}

void start_application() {
  static int count = 1;
  static std::string name = "window_bench";
  static char* arguments = name.data();
  new QApplication(count, &arguments);
  gui::name_application();
  gui::dress_application();
}

/// Starts the window as a user does, and ends the process once it has drawn the timeline, or the verdicts
/// too.
void open_in_window(const std::filesystem::path& path, bool with_verdicts) {
  start_application();
  gui::MainWindow window({});
  window.showNormal();
  window.resize(screen_size);
  window.open(views::qt(path.string()));
  while (with_verdicts ? !window.session().verdicts() : !window.session().capture()) {
    if (!window.busy()) _exit(1);
    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  window.repaint();
  _exit(0);
}

double milliseconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double resident_megabytes() {
  double all = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// The timeline alone on the whole screen, so that every lane is drawn, with a reading selected.
class Screen {
 public:
  explicit Screen(const std::filesystem::path& path) : timeline_(session_) {
    session_.show_capture(gui::read_capture(views::qt(path.string())));
    session_.show_verdicts(gui::judge(session_.capture()->capture, {}));
    timeline_.resize(screen_size);
    timeline_.show();
    QApplication::processEvents();
    for (const index::RowKind kind : {index::RowKind::steps, index::RowKind::gaps, index::RowKind::samples}) {
      if (timeline_.scene().layout->find(kind, 0) == nullptr)
        throw Error("The capture lacks a row that is to be timed.");
    }
  }

  Duration whole() const { return session_.timeline()->extent.length(); }

  /// The milliseconds that one step of a pan and a zoom takes, near the selected reading.
  double frame(Duration length, int step) {
    const Interval window = session_.analysis()->readings[session_.reading()].window;
    const Time from = window.start + window.length() / 2 + length * (step % 20 - 20) / 20;
    return milliseconds_of([&] { show({from, from + length - length * (step % 5) / 12}); });
  }

  /// The milliseconds from a jump to some part of the run until it has been drawn with all its detail.
  double jump(Duration length, double part) {
    const Time from = session_.timeline()->extent.start + std::chrono::round<Duration>(part * whole());
    return milliseconds_of([&] {
      show({from, from + length});
      while (timeline_.is_filling_in()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
      timeline_.viewport()->repaint();
    });
  }

 private:
  void show(Interval view) {
    timeline_.set_view(index::confined(view, session_.timeline()->extent));
    timeline_.viewport()->repaint();
  }

  views::Session session_;
  views::TimelineView timeline_;
};

double p95(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() * 95 / 100];
}

/// Halves the view from the whole run down to the shortest. The two captures take turns frame by frame.
void time_frames(const std::filesystem::path& large_path, const std::filesystem::path& small_path) {
  constexpr int frames = 60, jumps = 5;
  start_application();
  Screen large(large_path);
  Screen small(small_path);
  using Row = std::array<double, 5>;
  const auto print = [](const std::string& view, const Row& row) {
    fmt::print("{:>10} {:12.2f}\n", view, fmt::join(row, " "));
  };
  fmt::print("{:>10} {:>12}\n", "view",
             fmt::join({"p95 (ms)", "at 100,000", "ratio", "detail (ms)", "memory (MB)"}, " "));
  Row worst{};
  std::mt19937 random(1);
  for (Duration length = large.whole(); length >= index::shortest_view; length /= 2) {
    std::vector<double> large_frames, small_frames, details(jumps);
    for (double& detail : details) detail = large.jump(length, std::uniform_real_distribution()(random));
    for (int step = 0; step < frames; ++step) {
      large_frames.push_back(large.frame(length, step));
      small_frames.push_back(small.frame(std::min(length, small.whole()), step));
      QApplication::processEvents();
    }
    const Row row{p95(large_frames), p95(small_frames), p95(large_frames) / p95(small_frames),
                  std::ranges::max(details), resident_megabytes()};
    print(format_duration(length), row);
    std::ranges::transform(worst, row, worst.begin(), [](double a, double b) { return std::max(a, b); });
  }
  print("worst", worst);
  std::fflush(stdout);
}

int run(std::string_view what, std::uint32_t millions, const char* kept) {
  if (what != "open" && what != "open-alone" && what != "frames") return 2;
  const ScratchFolder folder;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"}) qputenv(name, folder.path().c_str());
  const std::filesystem::path capture = kept != nullptr ? kept : folder / "capture";
  const std::filesystem::path other = folder / "other";
  if (!exists(capture)) cost_of([&] { write_capture(capture, millions * 1'000'000); });
  if (what == "frames") {
    cost_of([&] { write_capture(other, small_capture); });
    cost_of([&] { time_frames(capture, other); });
    return 0;
  }
  std::vector<Contender> contenders{{"first timeline", [&] { open_in_window(capture, false); }},
                                    {"verdicts", [&] { open_in_window(capture, true); }}};
  if (what == "open") {
    cost_of([&] { write_plain_tables(other, capture); });
    contenders.insert(contenders.begin(), {"plain-table scan", [&] { scan_plain_tables(other); }});
  }
  race(contenders);
  fmt::print("{:.2f} bytes an operation in the file\n",
             static_cast<double>(file_size(capture)) / millions / 1e6);
  return 0;
}

}  // namespace
}  // namespace truelap

int main(int argc, char** argv) try {
  const int status = argc == 3 || argc == 4 ? truelap::run(argv[1], std::stoul(argv[2]), argv[3]) : 2;
  if (status != 0)
    std::fputs("usage: window_bench open|open-alone|frames MILLIONS_OF_OPERATIONS [CAPTURE_TO_KEEP]\n",
               stderr);
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "window_bench: %s\n", error.what());
  return 1;
}
