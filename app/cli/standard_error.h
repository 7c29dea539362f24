// The only calls to the system itself. They are POSIX's, which Windows' C library has too.
#pragma once

#include <QFile>
#include <memory>
#include <streambuf>

namespace limn {

[[nodiscard]] bool isStandardErrorATerminal();

// While one lives, what libraries print by themselves goes nowhere: a failure is to be one line, and
// Limn's own. std::cerr still reaches the user.
class QuietLibraries {
 public:
  QuietLibraries();
  ~QuietLibraries();
  QuietLibraries(const QuietLibraries&) = delete;
  QuietLibraries& operator=(const QuietLibraries&) = delete;

 private:
  class Buffer;

  std::unique_ptr<Buffer> buffer_;
  std::streambuf* usual_;
};

}  // namespace limn
