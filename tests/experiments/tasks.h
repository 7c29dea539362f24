// Folders of images and truth, as tasks for the simulated annotator.
#pragma once

#include <CLI/App.hpp>

#include "engine/learning/parameters.h"
#include "engine/training/simulation.h"

namespace limn {

struct TaskSet {
  std::string name;
  std::vector<Task> tasks{};
  std::vector<std::string> stems{};
  std::optional<Form> form{};
  std::shared_ptr<const Model> model{};  // To start from. It may know nothing.
  bool isClosed = false;                 // Whether most of its truth is made of regions.
};

struct TaskOptions {
  // Each holds images/ and truth/. After colons may come a tolerance other than 3 pixels, and the name of its form.
  std::vector<std::string> folders;
  int skipped = 0;
  int images = 0;
  std::string model{};

  void addTo(CLI::App& app);
  // Throws FileError.
  [[nodiscard]] std::vector<TaskSet> read() const;
};

// All but the one with that name, if any has it.
[[nodiscard]] Stages stagesWithout(const std::string& name);

}  // namespace limn
