#pragma once

#include <gdal_priv.h>

#include <QString>

namespace limn {

// Hold one around any use of GDAL. It readies the TIFF driver, and keeps GDAL's complaints off the
// terminal so that they can go into one message.
class GdalScope {
 public:
  GdalScope();

  [[nodiscard]] static GDALDriver& tiffDriver();
  [[nodiscard]] static QString lastError() { return CPLGetLastErrorMsg(); }
  // Absolute, since GDAL takes some relative names for addresses or options.
  [[nodiscard]] static QByteArray nameOf(const QString& path);

 private:
  CPLErrorHandlerPusher quiet_{CPLQuietErrorHandler};
};

}  // namespace limn
