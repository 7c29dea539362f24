// What the readers of XML share. They throw Error.
#pragma once

#include <QXmlStreamReader>

namespace limn {

// Moves to the root element, and returns its name.
QString enterRoot(QXmlStreamReader& xml);
void requireWellFormed(const QXmlStreamReader& xml);

}  // namespace limn
