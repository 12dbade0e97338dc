#include "app/gui/window/remote_commands.h"

namespace truelap::gui {
namespace {

/// The login shell may be of any kind, so it is only asked to start sh.
QStringList ssh_to_run(const QString& host, const QString& script) {
  // With no terminal the bytes arrive unchanged, and nothing hangs up on the recorder.
  return {"-T", "--", host, "exec sh -c " + views::join_words({script})};
}

/// Quoted, but for a leading "~/".
QString remote_word(const QString& path) {
  if (path == "~") return "\"$HOME\"";
  return path.startsWith("~/") ? "\"$HOME\"/" + views::join_words({path.mid(2)}) : views::join_words({path});
}

QStringList preparations(const views::LaunchProfile& profile) {
  QStringList steps{"mkdir -p " + remote_word(remote_capture_path({})) + " || exit 125"};
  if (!profile.folder.isEmpty()) steps << "cd -- " + remote_word(profile.folder) + " || exit 125";
  return steps;
}

QString remote_command(const views::LaunchProfile& profile) {
  return "env " + views::join_words(views::environment_of(profile)) + " " +
         remote_word(profile.remote_truelap.isEmpty() ? "truelap" : profile.remote_truelap);
}

}  // namespace

QString remote_capture_path(const QString& name) {
  return "~/.cache/truelap/" + name;
}

QStringList ssh_to_record(const views::LaunchProfile& profile, const QString& name) {
  QStringList steps = preparations(profile);
  // $$ is the recorder, once exec has made it so. A background job's input is empty unless it is redirected.
  steps << "exec 3<&0"
        << "{ read -r _ && kill -INT $$ && while read -r _; do kill -TERM $$; done; } <&3 >/dev/null 2>&1 & "
           "exec " +
               remote_command(profile) + " " + profile.command() + " --progress -o " +
               remote_word(remote_capture_path(name)) + " " +
               views::join_words(views::record_arguments(profile)) + " </dev/null 3<&-";
  return ssh_to_run(profile.host, steps.join("; "));
}

QStringList ssh_to_snapshot(const views::LaunchProfile& profile, const QString& spool) {
  QStringList steps = preparations(profile);
  steps << "file=" + remote_word(remote_capture_path("snapshot-")) + "$$"
        << R"(trap 'rm -f "$file"' EXIT)"
        << remote_command(profile) + " snapshot " + views::join_words({spool}) +
               R"( -f -o "$file" && cat "$file")";
  return ssh_to_run(profile.host, steps.join("; "));
}

QStringList ssh_to_fetch(const QString& host, const QString& name) {
  return ssh_to_run(host, "cat " + remote_word(remote_capture_path(name)));
}

QStringList ssh_to_remove(const QString& host, const QString& name) {
  return ssh_to_run(host, "rm -f " + remote_word(remote_capture_path(name)));
}

}  // namespace truelap::gui
