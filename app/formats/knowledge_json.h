// What was learned, as models and annotations hold it. docs/formats.md describes it.
#pragma once

#include <QJsonObject>

#include "app/formats/annotation.h"

namespace limn {

[[nodiscard]] QJsonObject jsonOf(const SharedKnowledge& knowledge);
// It reads back exactly what was written. Throws Error.
[[nodiscard]] SharedKnowledge knowledgeOf(const QJsonValue& json);

}  // namespace limn
