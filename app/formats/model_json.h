// What was learned, as models and annotations hold it. docs/formats.md describes it.
#pragma once

#include <QJsonObject>

#include "app/formats/annotation.h"

namespace limn {

[[nodiscard]] QJsonObject jsonOf(const SharedModel& learned);
// It reads back exactly what was written. Throws Error.
[[nodiscard]] SharedModel modelIn(const QJsonValue& json);
// What an annotation's own marks taught. Empty if that was with another network, so that it is learned again.
[[nodiscard]] SharedModel taughtOf(const QJsonValue& json);

}  // namespace limn
