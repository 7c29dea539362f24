#pragma once

#include <stdexcept>

namespace limn {

// A fault in something that the user supplied or asked for. The text is one line, fit to show.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace limn
