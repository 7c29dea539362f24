#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace limn {

struct Model;

// What was learned, as a value that is cheap to copy and never changes.
class SharedModel {
 public:
  // For each class whose trained network could not be found, what the file said of it. The class does without, and the
  // file says the same when it is saved again.
  using Missing = std::map<std::string, std::string>;

  SharedModel();  // Of nothing.
  explicit SharedModel(Model model, Missing missing = {});
  explicit SharedModel(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  [[nodiscard]] const Model* operator->() const { return model_.get(); }
  [[nodiscard]] const std::shared_ptr<const Model>& pointer() const { return model_; }
  [[nodiscard]] std::vector<std::string> labels() const;
  [[nodiscard]] bool empty() const;
  [[nodiscard]] const Missing& missing() const { return missing_; }
  [[nodiscard]] bool sharesNetworkWith(const SharedModel& other) const;
  // Names the background training that it stems from, through all additions and renamings; or is zero. It is no part
  // of the value.
  [[nodiscard]] std::uint64_t training() const { return training_; }
  [[nodiscard]] SharedModel ofTraining(std::uint64_t training) const;
  // Whether `with` would leave out what the other has learned, since the paper's preset mixes with no other.
  [[nodiscard]] bool leavesOut(const SharedModel& other) const;

  // An empty `to` drops the class.
  [[nodiscard]] SharedModel renamed(const std::string& from, const std::string& to) const;
  [[nodiscard]] SharedModel with(std::span<const SharedModel> others) const;

  bool operator==(const SharedModel& other) const;

 private:
  std::shared_ptr<const Model> model_;
  Missing missing_;
  std::uint64_t training_ = 0;
};

// The first that knows anything, with the others.
[[nodiscard]] SharedModel pooled(std::span<const SharedModel> parts);

}  // namespace limn
