#pragma once

#include <gtest/gtest.h>

#include <QTemporaryDir>

namespace limn {

// Runs the tests with no display, and with settings and data kept apart from the user's own.
template <typename Application>
int runTests(int argc, char** argv) {
  const QTemporaryDir home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"}) {
    qputenv(variable, home.path().toLocal8Bit());
  }
  qputenv("QT_QPA_PLATFORM", "offscreen");
  testing::InitGoogleTest(&argc, argv);
  const Application application(argc, argv);
  Application::setOrganizationName("limn");
  return RUN_ALL_TESTS();
}

}  // namespace limn
