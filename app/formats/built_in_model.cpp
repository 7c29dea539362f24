#include "app/formats/built_in_model.h"

#include <QResource>

#include "engine/pipeline/model.h"

namespace limn {

std::shared_ptr<const Model> sharedBuiltInModel() {
  static const auto kModel = [] {
    const QByteArray weights = QResource(":/bank/bank.onnx").uncompressedData();
    return std::make_shared<const Model>(builtInModel({weights.data(), static_cast<size_t>(weights.size())}));
  }();
  return kModel;
}

}  // namespace limn
