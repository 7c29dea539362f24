#pragma once

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <QString>
#include <optional>

#include "app/images/side_files.h"

namespace limn {

// Hold one around any use of GDAL. It readies the few drivers that Limn uses, and keeps GDAL's
// complaints off the terminal so that they can go into one message. GDAL reaches only local files:
// no network, and no virtual file system but /vsimem/.
class GdalScope {
 public:
  GdalScope();
  // For reading an image: meanwhile GDAL finds no other files on this thread.
  explicit GdalScope(const SideFiles& only);
  ~GdalScope();
  GdalScope(const GdalScope&) = delete;
  GdalScope& operator=(const GdalScope&) = delete;

  [[nodiscard]] static GDALDriver& driver(const char* name);
  [[nodiscard]] static QString lastError() { return CPLGetLastErrorMsg(); }
  // Absolute, since GDAL takes some relative names for addresses or options.
  [[nodiscard]] static QByteArray nameOf(const QString& path);

 private:
  CPLErrorHandlerPusher quiet_{CPLQuietErrorHandler};
  std::optional<const SideFiles*> outer_;  // The confinement to go back to.
};

// For reading. Null on failure.
[[nodiscard]] GDALDatasetUniquePtr openWith(std::vector<const char*> drivers, const QByteArray& name, unsigned kind);

// Finishes writing it. Throws Error if that, or anything since the scope began, has failed.
void closeWritten(GDALDatasetUniquePtr dataset);

// From a code, a URN or WKT, never from a file or the network. Empty if it is none of those.
[[nodiscard]] OGRSpatialReference systemNamed(const std::string& name);
// Empty for no system.
[[nodiscard]] std::string wktOf(const OGRSpatialReference* system);

}  // namespace limn
