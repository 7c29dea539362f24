#include "app/formats/built_in_model.h"

#include <QResource>

#include "engine/pipeline/model.h"

namespace limn {

std::shared_ptr<const Model> sharedModel(Preset preset) {
  if (preset == Preset::Paper) {
    static const auto kPaper = std::make_shared<const Model>(paperModel());
    return kPaper;
  }
  if (preset == Preset::Thorough) {
    static const auto kThorough = std::make_shared<const Model>(thorough(*sharedModel(Preset::Default)));
    return kThorough;
  }
  static const auto kLearned = [] {
    const QByteArray weights = QResource(":/bank/bank.onnx").uncompressedData();
    return std::make_shared<const Model>(builtInModel({weights.data(), static_cast<size_t>(weights.size())}));
  }();
  return kLearned;
}

}  // namespace limn
