#include <netinet/in.h>
#include <unistd.h>

#include <QFileInfo>
#include <QPlainTextEdit>
#include <csignal>

#include "tests/views/window_fixture.h"

namespace truelap::views {
namespace {

constexpr const char* sshd_path = "/usr/sbin/sshd";

int free_loopback_port() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  EXPECT_EQ(bind(probe, general, size), 0);
  EXPECT_EQ(getsockname(probe, general, &size), 0);
  close(probe);
  return ntohs(address.sin_port);
}

/// Starts an sshd on loopback, with keys and a home folder of its own. The system's ssh knows it as "box".
class RemoteWindow : public WindowTest {
 protected:
  void SetUp() override {
    if (!recorder_is_built() || !QFileInfo::exists(sshd_path)) GTEST_SKIP() << "needs the recorder and sshd";
    // Run by root, sshd insists on this folder, which only its service would otherwise make.
    if (geteuid() == 0) QDir().mkpath("/run/sshd");
    QDir().mkpath(path("home"));
    for (const char* key : {"host_key", "user_key"})
      ASSERT_EQ(QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", path(key)}), 0);
    const int port = free_loopback_port();
    const std::string here = scratch.path();
    scratch.write(
        "sshd_config",
        fmt::format(
            "ListenAddress 127.0.0.1:{0}\nHostKey \"{1}/host_key\"\nAuthorizedKeysFile \"{1}/user_key.pub\"\n"
            "SetEnv \"HOME={1}/home\"\nPidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n",
            port, here));
    scratch.write("known_hosts",
                  fmt::format("[127.0.0.1]:{} {}", port, contents_of(scratch / "host_key.pub")));
    scratch.write("ssh_config", fmt::format("HostName 127.0.0.1\nPort {0}\nIdentityFile "
                                            "\"{1}/user_key\"\nIdentitiesOnly yes\nIdentityAgent none\n"
                                            "UserKnownHostsFile \"{1}/known_hosts\"\nBatchMode yes\n",
                                            port, here));
    // ssh finds its configuration through the password database, so only -F can point it elsewhere.
    const auto wrapper = scratch.write(
        "ssh",
        fmt::format("#!/bin/sh\necho $$ >'{0}/ssh.pid'\nexec /usr/bin/ssh -F '{0}/ssh_config' \"$@\"\n",
                    here));
    std::filesystem::permissions(wrapper, std::filesystem::perms::owner_all);
    qputenv("PATH", QByteArray::fromStdString(here) + ":" + search_path_);
    sshd_.start(sshd_path, {"-D", "-e", "-f", path("sshd_config")});
    QByteArray log;
    ASSERT_TRUE(wait_until([&] { return (log += sshd_.readAllStandardError()).contains("listening"); }))
        << log.toStdString();
  }

  void TearDown() override {
    qputenv("PATH", search_path_);
    sshd_.terminate();
    sshd_.waitForFinished();
  }

  LaunchProfile remote_script(const QString& script) const {
    return {.program = "sh",
            .arguments = join_words({"-c", script}),
            .host = "box",
            .remote_truelap = paths.truelap};
  }
  bool has_printed(const char* text) const {
    return find<QPlainTextEdit>("Live output").toPlainText().contains(text);
  }
  QStringList remote_captures() const { return QDir(path("home/.cache/truelap")).entryList({"*.truelap"}); }

  QProcess sshd_;
  QByteArray search_path_ = qgetenv("PATH");
};

TEST_F(RemoteWindow, ArgumentsArriveIntactAndTheCaptureComesBack) {
  const QStringList awkward{
      "two words", "it's", "\"quoted\"", "$HOME `id` $(id)", "", "a;b&c|d", "back\\slash", "*", "~", "é\nx"};
  QDir().mkpath(path("home/it's here"));
  LaunchProfile profile = remote_script(R"(printf '[%s]' "$NOTE" "${PWD##*/}" "$@")");
  profile.arguments += " sh " + join_words(awkward);
  profile.environment = "NOTE=a 'b' $c";
  profile.folder = "~/it's here";
  window->record(profile);
  wait_until_idle();
  ASSERT_TRUE(session().verdicts()) << label("Problem").toStdString();
  EXPECT_EQ(qt(session().analysis()->output), "[a 'b' $c][it's here][" + awkward.join("][") + "]");
  EXPECT_THAT(remote_captures(), testing::IsEmpty());
}

TEST_F(RemoteWindow, StopReachesTheRemoteProgram) {
  window->record(remote_script("echo started; exec sleep 60"));
  ASSERT_TRUE(wait_until([this] { return has_printed("started"); })) << label("Problem").toStdString();
  click("Stop");
  wait_until_idle();
  ASSERT_TRUE(session().verdicts()) << label("Problem").toStdString();
  EXPECT_EQ(session().analysis()->trace->info.signal, SIGINT);
}

TEST_F(RemoteWindow, ASnapshotComesBackWhileTheProgramRunsOn) {
  window->record(remote_script("echo started; exec sleep 60"));
  ASSERT_TRUE(wait_until([this] { return has_printed("started"); })) << label("Problem").toStdString();
  click("Snapshot");
  ASSERT_TRUE(wait_until([this] { return session().verdicts() != nullptr; }));
  EXPECT_EQ(session().analysis()->output, "started\n");
  EXPECT_FALSE(session().analysis()->trace->info.signal);
  EXPECT_THAT(QDir(path("home/.cache/truelap")).entryList({"snapshot-*"}), testing::IsEmpty());
  press("Ctrl+R");
  click("Stop");
  wait_until_idle();
  EXPECT_EQ(session().analysis()->trace->info.signal, SIGINT);
}

TEST_F(RemoteWindow, ADroppedConnectionLeavesTheCaptureToFetch) {
  window->record(remote_script(
      "echo started; for _ in $(seq 600); do [ -e ~/go ] && break; sleep 0.05; done; echo finished"));
  ASSERT_TRUE(wait_until([this] { return has_printed("started"); })) << label("Problem").toStdString();
  kill(std::stoi(contents_of(scratch / "ssh.pid")), SIGKILL);
  wait_until_idle();
  EXPECT_THAT(label("Problem"), Says("~/.cache/truelap/"));
  scratch.write("home/go", "");
  ASSERT_TRUE(wait_until([this] { return !remote_captures().empty(); }));
  click("Fetch the capture");
  wait_until_idle();
  ASSERT_TRUE(session().verdicts()) << label("Problem").toStdString();
  EXPECT_EQ(session().analysis()->output, "started\nfinished\n");
}

TEST_F(RemoteWindow, AMissingRemoteRecorderIsNamed) {
  LaunchProfile profile = remote_script("true");
  profile.remote_truelap = "~/no-truelap";
  window->record(profile);
  wait_until_idle();
  EXPECT_THAT(label("Problem"), Says("no-truelap"));
  EXPECT_FALSE(session().capture());
}

}  // namespace
}  // namespace truelap::views
