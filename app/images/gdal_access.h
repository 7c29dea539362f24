// What GDAL may read. Left alone, it opens whatever a file's metadata names, on any disk or server.
#pragma once

#include "app/images/side_files.h"

namespace limn {

// Takes the network and the virtual file systems from GDAL and PROJ. Call it once, before any other use of them.
void restrictGdal();

// From now on GDAL finds only these files on this thread, or any local file if it is null. Returns the former choice.
const SideFiles* confineGdalTo(const SideFiles* files);

}  // namespace limn
