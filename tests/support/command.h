#pragma once

#include <QStringList>
#include <sstream>

#include "app/cli/command_line.h"

namespace limn {

struct Outcome {
  int code;
  std::string out;
  std::string errors;
};

// As if typed after `limn`. In place of opening the window it returns -1, with the path as output.
inline Outcome runLimn(const QStringList& words) {
  std::vector<std::string> texts{"limn"};
  std::ranges::transform(words, std::back_inserter(texts), &QString::toStdString);
  std::vector<const char*> arguments(texts.size());
  std::ranges::transform(texts, arguments.begin(), &std::string::c_str);
  std::ostringstream out;
  std::ostringstream errors;
  const int code = runCommandLine(arguments, out, errors, [&out](const QString& path) {
    out << path.toStdString();
    return -1;
  });
  return {.code = code, .out = out.str(), .errors = errors.str()};
}

}  // namespace limn
