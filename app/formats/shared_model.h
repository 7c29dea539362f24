#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace limn {

struct Model;

// What was learned, as a value that is cheap to copy and never changes.
class SharedModel {
 public:
  SharedModel();  // Of nothing.
  explicit SharedModel(Model model);
  explicit SharedModel(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  [[nodiscard]] const Model* operator->() const { return model_.get(); }
  [[nodiscard]] const std::shared_ptr<const Model>& pointer() const { return model_; }
  [[nodiscard]] std::vector<std::string> labels() const;
  [[nodiscard]] bool empty() const;

  // An empty `to` drops the class.
  [[nodiscard]] SharedModel renamed(const std::string& from, const std::string& to) const;
  [[nodiscard]] SharedModel with(std::span<const SharedModel> others) const;

  bool operator==(const SharedModel& other) const;

 private:
  std::shared_ptr<const Model> model_;
};

// Those that are of the same preset as the first that knows anything.
[[nodiscard]] SharedModel pooled(std::span<const SharedModel> parts);

}  // namespace limn
