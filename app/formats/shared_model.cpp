#include "app/formats/shared_model.h"

#include "engine/learning/model.h"

namespace limn {

SharedModel::SharedModel() {
  static const auto kNothing = std::make_shared<const Model>();
  model_ = kNothing;
}

bool SharedModel::empty() const { return model_->classes.empty(); }

SharedModel::SharedModel(Model model) : model_(std::make_shared<const Model>(std::move(model))) {}

std::vector<std::string> SharedModel::labels() const {
  std::vector<std::string> labels;
  for (const auto& [label, model] : model_->classes) {
    labels.push_back(label);
  }
  return labels;
}

SharedModel SharedModel::renamed(const std::string& from, const std::string& to) const {
  if (!model_->classes.contains(from)) {
    return *this;
  }
  Model changed = *model_;
  if (auto entry = changed.classes.extract(from); !to.empty()) {
    changed.classes[to] = std::move(entry.mapped());
  }
  return SharedModel(std::move(changed));
}

SharedModel SharedModel::with(std::span<const SharedModel> others) const {
  std::vector<Model> parts;
  for (const SharedModel& other : others) {
    if (!other.empty()) {
      parts.push_back(*other.model_);
    }
  }
  return parts.empty() ? *this : SharedModel(merged(*model_, parts));
}

bool SharedModel::operator==(const SharedModel& other) const {
  return model_ == other.model_ || *model_ == *other.model_;
}

SharedModel pooled(std::span<const SharedModel> parts) {
  const auto first = std::ranges::find_if_not(parts, &SharedModel::empty);
  return first == parts.end() ? SharedModel() : first->with({first + 1, parts.end()});
}

}  // namespace limn
