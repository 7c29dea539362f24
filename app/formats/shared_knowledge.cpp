#include "app/formats/shared_knowledge.h"

#include "engine/learning/model.h"

namespace limn {

SharedKnowledge::SharedKnowledge() {
  static const auto kNothing = std::make_shared<const Model>();
  knowledge_ = kNothing;
}

bool SharedKnowledge::empty() const { return knowledge_->classes.empty(); }

SharedKnowledge::SharedKnowledge(Model knowledge) : knowledge_(std::make_shared<const Model>(std::move(knowledge))) {}

std::vector<std::string> SharedKnowledge::labels() const {
  std::vector<std::string> labels;
  for (const auto& [label, model] : knowledge_->classes) {
    labels.push_back(label);
  }
  return labels;
}

SharedKnowledge SharedKnowledge::renamed(const std::string& from, const std::string& to) const {
  if (!knowledge_->classes.contains(from)) {
    return *this;
  }
  Model changed = *knowledge_;
  if (auto entry = changed.classes.extract(from); !to.empty()) {
    changed.classes[to] = std::move(entry.mapped());
  }
  return SharedKnowledge(std::move(changed));
}

SharedKnowledge SharedKnowledge::with(std::span<const SharedKnowledge> others) const {
  std::vector<Model> parts;
  for (const SharedKnowledge& other : others) {
    if (!other.empty()) {
      parts.push_back(*other.knowledge_);
    }
  }
  return parts.empty() ? *this : SharedKnowledge(merged(*knowledge_, parts));
}

bool SharedKnowledge::operator==(const SharedKnowledge& other) const {
  return knowledge_ == other.knowledge_ || *knowledge_ == *other.knowledge_;
}

SharedKnowledge pooled(std::span<const SharedKnowledge> parts) {
  const auto first = std::ranges::find_if_not(parts, &SharedKnowledge::empty);
  return first == parts.end() ? SharedKnowledge() : first->with({first + 1, parts.end()});
}

}  // namespace limn
