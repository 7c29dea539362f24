#pragma once

#include <span>

#include "app/formats/annotation_file.h"

namespace limn {

struct OutputFormat {
  const char* suffix;
  const char* description;                                           // To be translated in the context "OutputFormat".
  void (*write)(const QString& path, const Annotation& annotation);  // Atomically. Throws FileError.
};

// The annotation file itself comes last.
[[nodiscard]] std::span<const OutputFormat> outputFormats();

// By the name's ending. Throws FileError.
[[nodiscard]] const OutputFormat& outputFormatOf(const QString& path);

}  // namespace limn
