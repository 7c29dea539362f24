#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <opencv2/core/utility.hpp>

#include "app/cli/derivatives.h"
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
  command->add_option("--shortest", options.shortest, "Leave out proposals shorter than this many pixels")
      ->check(CLI::Range(0.0, Settings::kMostShortest));
  command->add_flag_callback(
      "--denoise", [&options] { options.denoise = true; },
      "Denoise a noisy image first; the default, unless saved otherwise");
  command->add_flag_callback(
      "--no-denoise", [&options] { options.denoise = false; }, "Do not");
  command->add_option("--without", options.without, "Switch a stage off, to measure what it is worth")
      ->check(CLI::IsMember({"mixtures", "dictionary", "propagation"}))
      ->allow_extra_args(false);
  command->add_flag("--timings", options.timings, "Print the time taken, as JSON");
  command->footer("Example:\n  limn propagate road.jpg --marks road.jpg.limn.json -o cracks.png");
  return command;
}

CLI::App* addDerivatives(CLI::App& app, DerivativesOptions& options) {
  CLI::App* command = app.add_subcommand("derivatives", "Estimate a noisy image's clean values and gradient field");
  FlowSettings& settings = options.settings;
  addPath(*command, "IMAGE", options.image, "The image")->required();
  addPath(*command, "-o,--output", options.output, "A float32 TIFF with I, Vx and Vy for each channel")->required();
  const auto setModel = [&settings](const std::string& name) {
    settings.model = name == "beltrami" ? FlowModel::Beltrami : FlowModel::Euclidean;
  };
  command->add_option_function<std::string>("--model", setModel, "Beltrami, the default, keeps edges sharp")
      ->check(CLI::IsMember({"beltrami", "euclidean"}));
  command
      ->add_option_function<std::string>(
          "--preset", [&settings](const std::string&) { settings.paper = true; },
          "The paper's explicit scheme and numbers")
      ->check(CLI::IsMember({"paper"}));
  command->add_option("--strength", settings.strength, "Smooth as if there were this many times the noise");
  command->add_option("--c0", settings.c0, "Holds the image to the noisy one");
  command->add_option("--c1", settings.c1, "Holds the field to the image's gradient");
  command->add_option("--c2", settings.c2, "Smooths");
  command->add_option("--c3", settings.c3, "Removes curl");
  command->add_option("--beta", settings.beta, "Pixels for each unit of intensity");
  command->add_option("--step", settings.step, "Shortened wherever it would be unstable");
  command->add_option("--iterations", settings.iterations, "The number of steps");
  command->footer(
      "Numbers that are not given follow from the measured noise. Example:\n  limn derivatives scan.tif -o field.tif");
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
  DerivativesOptions derivativesOptions;
  CLI::App* derivativesCommand = addDerivatives(app, derivativesOptions);
  for (CLI::App* command : {propagateCommand, derivativesCommand}) {
    command
        ->add_option_function<int>(
            "--threads", [](int threads) { cv::setNumThreads(std::min(threads, cv::getNumberOfCPUs())); },
            "How many to use; by default all")
        ->check(CLI::Range(1, 1024));
  }

  try {
    app.parse(countOf(arguments), arguments.data());
    if (propagateCommand->parsed()) {
      propagate(propagateOptions, out, errors);
      return 0;
    }
    if (derivativesCommand->parsed()) {
      derivatives(derivativesOptions, errors);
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
