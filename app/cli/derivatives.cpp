#include "app/cli/derivatives.h"

#include "app/cli/input.h"
#include "app/cli/progress.h"
#include "app/formats/field_tiff.h"
#include "app/formats/files.h"

namespace limn {

void derivatives(const DerivativesOptions& options, std::ostream& errors) {
  validate(options.settings);
  if (!options.output.endsWith(".tif", Qt::CaseInsensitive) && !options.output.endsWith(".tiff", Qt::CaseInsensitive)) {
    throw FileError(options.output, FileError::tr("the name must end in .tif or .tiff"));
  }
  refuseToOverwrite(options.output, {options.image});
  Progress progress(errors);
  writeDerivatives(options.output, *openImageQuietly(options.image), options.settings,
                   [&progress](double share) { progress.show(share); });
}

}  // namespace limn
