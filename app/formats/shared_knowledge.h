#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace limn {

struct Model;

// What was learned, as a value that is cheap to copy and never changes.
class SharedKnowledge {
 public:
  SharedKnowledge();  // Of nothing.
  explicit SharedKnowledge(Model knowledge);
  explicit SharedKnowledge(std::shared_ptr<const Model> knowledge) : knowledge_(std::move(knowledge)) {}

  [[nodiscard]] const Model* operator->() const { return knowledge_.get(); }
  [[nodiscard]] const std::shared_ptr<const Model>& pointer() const { return knowledge_; }
  [[nodiscard]] std::vector<std::string> labels() const;
  [[nodiscard]] bool empty() const;

  // An empty `to` drops the class.
  [[nodiscard]] SharedKnowledge renamed(const std::string& from, const std::string& to) const;
  [[nodiscard]] SharedKnowledge with(std::span<const SharedKnowledge> others) const;

  bool operator==(const SharedKnowledge& other) const;

 private:
  std::shared_ptr<const Model> knowledge_;
};

// Those that are of the same preset as the first that knows anything.
[[nodiscard]] SharedKnowledge pooled(std::span<const SharedKnowledge> parts);

}  // namespace limn
