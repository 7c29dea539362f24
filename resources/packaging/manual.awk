# Writes the manual page from what help.awk has read.

BEGIN {
  print ".TH LIMN 1 " date " \"Limn " version "\" \"User Commands\""
  print ".nh\n.ad l"
  print ".SH NAME\nlimn \\- annotate the edges in images"
  print ".SH SYNOPSIS"
  for (p = 0; p <= commands; p++)
    print roff(usage[p]) "\n.br"
  for (p = 0; p <= commands; p++) {
    print ".SH " (p == 0 ? "DESCRIPTION" : "\"LIMN " toupper(name[p]) "\"")
    print sentence(summary[p])
    for (a = 1; a <= arguments[p]; a++)
      if (p == 0 || flags[p, a] != "-h,--help")
        printArgument(p, a)
    printFooter(p)
  }
  print ".SH \"SEE ALSO\"\nThe guide and the reference, in \\fIshare/doc/limn\\fR under the installation's prefix."
}

function printArgument(p, a,    head, notes) {
  head = "\\fB" roff(replaced(flags[p, a], ",", ", ")) "\\fR"
  if (choices[p, a] != "")
    head = head " " replaced(roff(choices[p, a]), " ", "|\\:") # A long list may break after any bar.
  else if (isOption[p, a] && value[p, a] != "")
    head = head " \\fI" value[p, a] "\\fR"
  if (range[p, a] != "")
    notes = " From " roff(replaced(range[p, a], " - ", " to ")) "."
  print ".TP\n" head "\n" sentence(text[p, a]) notes (isRequired[p, a] ? " Required." : "")
}

# Indented lines are examples.
function printFooter(p,    lines, count, i) {
  count = split(footer[p], lines, "\n")
  for (i = 1; i < count; i++)
    print (lines[i] ~ /^ / ? ".IP\n.B " roff(trimmed(lines[i])) : ".PP\n" roff(lines[i]))
}

function sentence(words) { return roff(words) (words ~ /\.$/ ? "" : ".") }

function roff(words) {
  gsub(/\\/, "\\e", words)
  gsub(/-/, "\\-", words)
  gsub(/"/, "\\(dq", words)
  return (words ~ /^[.']/ ? "\\&" : "") words
}
