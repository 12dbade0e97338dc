#include <QAbstractButton>
#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <csignal>
#include <random>

#include <QTextBrowser>
#include "core/model/error.h"
#include "tests/views/window_fixture.h"
#include "views/charts/bar_chart.h"

namespace truelap::views {
namespace {

TEST(Words, SplitAsAShellDoesAndJoinBack) {
  EXPECT_EQ(split_words(R"(a  'b c' "d \"e\" \n" f\ g '' $HOME *)"),
            (QStringList{"a", "b c", R"(d "e" \n)", "f g", "", "$HOME", "*"}));
  EXPECT_THROW(split_words("it's"), Error);
  const QString letters = "a '\"\\$`;\n\t*~=é";
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    QStringList words(static_cast<int>(random() % 4), QString());
    for (QString& word : words) {
      for (auto left = random() % 6; left > 0; --left)
        word += letters[static_cast<int>(random() % letters.size())];
    }
    EXPECT_EQ(split_words(join_words(words)), words);
  }
}

class RecordingWindow : public WindowTest {
 protected:
  void SetUp() override {
    if (!recorder_is_built()) GTEST_SKIP() << "the recorder is not built";
  }
  QString live_output() const { return find<QPlainTextEdit>("Live output").toPlainText(); }
};

TEST_F(RecordingWindow, TheFormReachesTheProgramAndRecordsAgainWithOneKey) {
  click("Record a program");
  find<QLineEdit>("Program").setText("sh");
  find<QLineEdit>("Arguments").setText(R"(-c 'echo "[$1] [$GREETING] [$PWD]"' sh "two words")");
  find<QLineEdit>("Folder").setText(qt(scratch.path().string()));
  find<QPlainTextEdit>("Environment").setPlainText("GREETING=a b=c\n");
  click("Start recording");
  wait_until_idle();
  ASSERT_TRUE(session().verdicts()) << label("Problem").toStdString();
  EXPECT_EQ(session().analysis()->output, "[two words] [a b=c] [" + scratch.path().string() + "]\n");
  const QString first = session().capture()->path;
  press("F5");
  wait_until_idle();
  EXPECT_NE(session().capture()->path, first);
  EXPECT_TRUE(QFileInfo::exists(first));
}

TEST_F(RecordingWindow, ABaselineOutlivesRecordingAgain) {
  window->record({.program = "true"});
  wait_until_idle();
  window->compare(save({{early_stop_program()}}, "baseline.truelap"));
  wait_until_idle();
  const QString first = session().capture()->path;
  press("F5");
  wait_until_idle();
  EXPECT_NE(session().capture()->path, first);
  ASSERT_NE(session().compared(), nullptr);
  EXPECT_EQ(session().compared()->baseline, "baseline.truelap");
}

TEST_F(RecordingWindow, ProveItAsksFirstAndThenShowsBeforeAndAfter) {
  window->record({.program = QDir().absoluteFilePath("tests/bin/recorded_target"),
                  .arguments = "mistake no_wait",
                  .environment = "LD_LIBRARY_PATH=" + QDir().absoluteFilePath("tests/double")});
  wait_until_idle();
  ASSERT_THAT(find<QTextBrowser>("Verdict").toPlainText(), Says("Prove it"));
  for (const auto answer : {QMessageBox::No, QMessageBox::Yes}) {
    EXPECT_EQ(session().capture()->capture.runs.size(), 1U);
    on_dialog([answer](QWidget& dialog) {
      EXPECT_THAT(static_cast<QMessageBox&>(dialog).text(), Says("recorded_target mistake no_wait"));
      static_cast<QMessageBox&>(dialog).button(answer)->click();
    });
    session().follow({.to = document::Link::To::proof});
    wait_until_idle();
  }
  Panel& proof = window->capture_page().current_panel();
  EXPECT_EQ(proof.objectName(), "Proof");
  EXPECT_TRUE(proof.figure());
  EXPECT_THAT(dynamic_cast<BarChart&>(find("Before and after")).bars().size(), testing::Ge(2U));
}

TEST_F(RecordingWindow, OutputIsLiveAndStopKeepsTheCapture) {
  window->record(
      {.program = "sh", .arguments = "-c 'echo started; exec sleep 100'", .output = path("100%p.truelap")});
  ASSERT_TRUE(wait_until([this] { return live_output().contains("started"); }));
  click("Stop");
  wait_until_idle();
  ASSERT_TRUE(session().verdicts()) << label("Problem").toStdString();
  EXPECT_EQ(session().capture()->path, path("100%p.truelap"));
  EXPECT_EQ(session().analysis()->trace->info.signal, SIGINT);
  EXPECT_THAT(live_output(), testing::Not(Says("progress:")));
}

TEST_F(RecordingWindow, WatchingFollowsTheProgramUntilPausedAndASnapshotIsKept) {
  window->record({.program = QDir().absoluteFilePath("tests/bin/recorded_target"),
                  .arguments = "steady 100000",
                  .environment = "LD_LIBRARY_PATH=" + QDir().absoluteFilePath("tests/double")});
  ASSERT_TRUE(wait_until([this] { return find("Watch live").isVisible(); }));
  click("Watch live");
  const auto latest = [this] {
    const Trace* trace = session().capture() ? session().capture()->capture.runs.at(0).get() : nullptr;
    return trace && !trace->operations.empty() ? extent(*trace).end : earliest_time;
  };
  for (int refresh = 0; refresh < 3; ++refresh) {
    const Time before = latest();
    ASSERT_TRUE(wait_until([&] { return latest() > before; }));
  }
  EXPECT_FALSE(session().verdicts());
  click("Pause and analyse");
  const Time paused_at = latest();
  ASSERT_TRUE(wait_until([this] { return session().verdicts() != nullptr; }));
  EXPECT_FALSE(wait_until([&] { return latest() != paused_at; }, 700));

  press("Ctrl+R");
  click("Snapshot");
  ASSERT_TRUE(wait_until([&] { return latest() > paused_at; }));
  const QString snapshot = session().capture()->path;
  press("Ctrl+R");
  click("Watch live");
  click("Stop");
  wait_until_idle();
  EXPECT_EQ(session().analysis()->trace->info.signal, SIGINT);
  EXPECT_TRUE(QFileInfo::exists(snapshot));
  EXPECT_FALSE(find("Pause and analyse").isVisible());
}

TEST_F(RecordingWindow, EachMistakeGetsItsOwnMessage) {
  const std::vector<std::pair<LaunchProfile, const char*>> mistakes{
      {{}, "Name the program"},
      {{.program = "./absent"}, "absent"},
      {{.program = "true", .arguments = "'"}, "quote"},
      {{.program = "true", .folder = path("nowhere")}, "nowhere"},
      {{.program = "true", .environment = "oops"}, "NAME=value"},
      {{.program = "true", .output = path("nowhere/out.truelap")}, "cannot write"},
      {{.program = "true", .more_options = "--bogus"}, "--bogus"},
  };
  for (const auto& [profile, message] : mistakes) {
    window->record(profile);
    wait_until_idle();
    EXPECT_THAT(label("Problem"), Says(message));
    EXPECT_FALSE(session().capture());
  }
}

TEST_F(RecordingWindow, AnExistingFileIsReplacedOnlyAfterYes) {
  scratch.write("kept.truelap", "precious");
  for (const auto answer : {QMessageBox::No, QMessageBox::Yes}) {
    on_dialog([answer](QWidget& box) { static_cast<QMessageBox&>(box).button(answer)->click(); });
    window->record({.program = "true", .output = path("kept.truelap")});
    wait_until_idle();
    EXPECT_EQ(contents_of(scratch / "kept.truelap") == "precious", answer == QMessageBox::No);
  }
  EXPECT_TRUE(session().verdicts());
}

TEST_F(RecordingWindow, EveryFieldIsAnOptionOfTheRecorder) {
  QProcess recorder;
  recorder.start(paths.truelap, {"record", "--help"});
  recorder.waitForFinished();
  const QString help = recorder.readAllStandardOutput();
  for (const RecordOption& option : record_options) EXPECT_THAT(help, Says(option.name));
  window->record({.program = "true", .options = {{"--runs", "2"}, {"--readings-only", true}}});
  wait_until_idle();
  ASSERT_TRUE(session().verdicts()) << label("Problem").toStdString();
  EXPECT_EQ(find<QComboBox>("Run").itemText(1), "Run 2 of 2, untraced");
}

TEST_F(RecordingWindow, AProfileOutlivesTheWindow) {
  press("Ctrl+R");
  find<QLineEdit>("Program").setText("./bench");
  find<QLineEdit>("Sweep").setText("N=1,2");
  on_dialog([](QWidget& dialog) { static_cast<QDialog&>(dialog).accept(); });
  click("Save profile");
  window = std::make_unique<gui::MainWindow>(paths);
  auto& profiles = find<QComboBox>("Saved profiles");
  ASSERT_EQ(profiles.itemText(0), "bench");
  Q_EMIT profiles.textActivated("bench");
  EXPECT_EQ(find<QLineEdit>("Sweep").text(), "N=1,2");
}

TEST_F(RecordingWindow, OnAGpuAnExampleIsRecordedOpenedAndExported) {
  if (QProcess::execute("nvidia-smi", {"--list-gpus"}) != 0) GTEST_SKIP() << "there is no GPU";
  auto& examples = find<QComboBox>("Record an example");
  examples.setCurrentText("missing_sync");
  ASSERT_EQ(examples.currentText(), "missing_sync");
  Q_EMIT examples.activated(examples.currentIndex());
  wait_until_idle();
  ASSERT_TRUE(session().verdicts()) << label("Problem").toStdString();
  const Trace& trace = *session().analysis()->trace;
  EXPECT_FALSE(trace.info.synthetic);
  std::vector<Verdict> verdicts;
  for (const Stopwatch& stopwatch : session().analysis()->stopwatches) verdicts.push_back(stopwatch.verdict);
  EXPECT_THAT(verdicts, testing::ElementsAre(Verdict::wrong, Verdict::sound, Verdict::sound));
  EXPECT_EQ(session().stopwatch_id(), 0U);
  save_through_dialog("Ctrl+E", path("timeline.svg"));
  const std::string chart = contents_of(scratch / "timeline.svg");
  EXPECT_THAT(chart, testing::HasSubstr(trace.devices.at(0).name));
  EXPECT_THAT(chart, testing::HasSubstr("missed"));
}

}  // namespace
}  // namespace truelap::views
