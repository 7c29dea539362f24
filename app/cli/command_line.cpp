#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <opencv2/core/utility.hpp>

#include "app/cli/propagate.h"
#include "engine/core/numbers.h"

namespace limn {
namespace {

CLI::Option* addPath(CLI::App& command, const std::string& name, QString& path, const std::string& help) {
  const auto store = [&path](const std::string& text) { path = QString::fromLocal8Bit(text.c_str()); };
  return command.add_option_function<std::string>(name, store, help)->type_name("FILE");
}

CLI::App* addPropagate(CLI::App& app, PropagateOptions& options) {
  CLI::App* command = app.add_subcommand("propagate", "Find an image's edges from a file of marks");
  addPath(*command, "IMAGE", options.image, "The image")->required();
  addPath(*command, "--marks", options.marks, "An annotation, or GeoJSON lines whose \"kind\" is edge or not-edge")
      ->required();
  addPath(*command, "-o,--output", options.output, "A mask (.png), curves (.geojson) or an annotation (.limn.json)")
      ->required();
  command->add_option("--sensitivity", options.sensitivity, "Higher finds more; by default as saved, or 0.5")
      ->check(CLI::Range(Settings::kLeastSensitivity, Settings::kMostSensitivity));
  command->add_option("--without", options.without, "Switch a stage off, to measure what it is worth")
      ->check(CLI::IsMember({"mixtures", "dictionary", "propagation"}))
      ->allow_extra_args(false);
  command->add_flag("--timings", options.timings, "Print the time taken, as JSON");
  command->footer("Example:\n  limn propagate road.jpg --marks road.jpg.limn.json -o cracks.png");
  return command;
}

}  // namespace

int runCommandLine(std::span<const char* const> arguments, std::ostream& out, std::ostream& errors,
                   const ShowWindow& showWindow) {
  CLI::App app("Draw a few strokes, and the rest of an image's edges appear as curves.", "limn");
  app.set_version_flag("--version", "Limn " LIMN_VERSION);
  app.require_subcommand(0, 1);
  QString file;
  addPath(app, "IMAGE", file, "An image or an annotation to open in the window");
  PropagateOptions propagateOptions;
  CLI::App* propagateCommand = addPropagate(app, propagateOptions);
  for (CLI::App* command : {propagateCommand}) {
    command->add_option_function<int>("--threads", cv::setNumThreads, "How many to use; by default all")
        ->check(CLI::Range(1, 1024));
  }

  try {
    app.parse(countOf(arguments), arguments.data());
    if (propagateCommand->parsed()) {
      propagate(propagateOptions, out, errors);
      return 0;
    }
  } catch (const CLI::Success& request) {
    return app.exit(request, out, errors);
  } catch (const CLI::ParseError& error) {
    errors << "limn: " << error.what() << " (see --help)\n";
    return kExitUsage;
  } catch (const std::exception& error) {
    errors << "limn: " << QString(error.what()).simplified().toStdString() << '\n';
    return kExitFailure;
  }
  return showWindow(file);
}

}  // namespace limn
