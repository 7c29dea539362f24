#include <QApplication>
#include <iostream>

#include "app/cli/command_line.h"
#include "ui/window/main_window.h"

int main(int argc, char* argv[]) {
  QCoreApplication::setOrganizationName("limn");
  QCoreApplication::setApplicationName("limn");
  int nameOnly = 1;  // The arguments are ours, not Qt's.
  std::optional<QCoreApplication> batch(std::in_place, nameOnly, argv);
  return limn::runCommandLine({argv, static_cast<size_t>(argc)}, std::cout, std::cerr, [&](const QString& path) {
    batch.reset();
    const QApplication application(nameOnly, argv);
    QApplication::setApplicationDisplayName("Limn");
    limn::MainWindow window;
    window.show();
    if (!path.isEmpty()) {
      window.open(path);
    }
    return QApplication::exec();
  });
}
