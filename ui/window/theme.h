#pragma once

#include <QIcon>

namespace limn {

enum class Theme { System, Light, Dark };

// For the whole application, and remembered for the next start.
void setTheme(Theme theme);
[[nodiscard]] Theme rememberedTheme();

// One of resources/icons, drawn at any size in the current theme's text colour.
[[nodiscard]] QIcon themedIcon(const QString& name);

}  // namespace limn
