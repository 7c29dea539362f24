#include <QApplication>

#include "tests/support/test_main.h"

int main(int argc, char** argv) { return limn::runTests<QApplication>(argc, argv); }
