#pragma once

namespace limn {

// Loads limn_LANGUAGE.qm for the user's language from a folder "translations" among Limn's data, and Qt's own.
void installTranslations();

}  // namespace limn
