#include "app/images/gdal.h"

#include <gdal_frmts.h>

#include <QFileInfo>
#include <mutex>

namespace limn {

GdalScope::GdalScope() {
  static std::once_flag ready;
  std::call_once(ready, [] {
    GDALRegister_GTiff();
    GDALSetCacheMax64(GIntBig{256} << 20);
    CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");  // No side files beside the user's data.
    CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE");
  });
  CPLErrorReset();
}

GDALDriver& GdalScope::tiffDriver() { return *GetGDALDriverManager()->GetDriverByName("GTiff"); }

QByteArray GdalScope::nameOf(const QString& path) { return QFileInfo(path).absoluteFilePath().toUtf8(); }

}  // namespace limn
