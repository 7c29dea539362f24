#pragma once

#include "app/exchange/import.h"
#include "tests/support/exchange_fixture.h"

namespace limn {

// Reads files that a test writes onto the workspace's image.
class ImportFixture : public ExchangeFixture {
 protected:
  [[nodiscard]] Imported imported(const QString& name, const QByteArray& bytes,
                                  const ImportOptions& options = {}) const {
    return importMarks(write(name, bytes), *file, options);
  }
  [[nodiscard]] std::vector<Curve> curvesIn(const QString& name, const QByteArray& bytes,
                                            const ImportOptions& options = {}) const {
    return imported(name, bytes, options).annotation.curves;
  }
  [[nodiscard]] auto reading(const QString& name, const QByteArray& bytes) const {
    return [=, this] { std::ignore = imported(name, bytes); };
  }
};

inline auto isCurve(const std::string& label, const Polyline& points, int slice = 0) {
  return testing::AllOf(testing::Field(&Curve::label, label), testing::Field(&Curve::points, points),
                        testing::Field(&Curve::slice, slice));
}

// To within 5%.
inline auto measures(const testing::Matcher<std::string>& label, double length) {
  return testing::AllOf(
      testing::Field(&Curve::label, label),
      testing::Field(&Curve::points, testing::ResultOf(lengthOf, testing::DoubleNear(length, length / 20))));
}

}  // namespace limn
