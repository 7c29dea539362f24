# Writes the completion for zsh from what help.awk has read.

BEGIN {
  print "#compdef limn"
  print "local -a commands=("
  for (p = 1; p <= commands; p++)
    print "  " quoted(name[p] ":" summary[p])
  print ")"
  print "local command"
  print "((CURRENT > 2)) && command=$words[2]"
  print "case $command in"
  for (p = 1; p <= commands; p++) {
    print "  " name[p] ")"
    print "    shift words; ((CURRENT--))"
    printArguments(p, "*:file:_files")
  }
  print "  *)"
  printArguments(0, "1: :{_describe command commands; _files}")
  print "esac"
}

function printArguments(p, positionals,    a, names, count, i) {
  print "    _arguments \\"
  for (a = 1; a <= arguments[p]; a++) {
    count = isOption[p, a] ? split(flags[p, a], names, ",") : 0
    for (i = 1; i <= count; i++)  # The star lets it come again, which some options may.
      print "      " quoted("*" names[i] "[" replaced(text[p, a], "[][]", "\\\\&") "]" valueOf(p, a)) " \\"
  }
  print "      " quoted(positionals) " ;;"
}

function valueOf(p, a) {
  if (value[p, a] == "")
    return ""
  return ":" tolower(value[p, a]) ":" (takesPath(p, a) ? "_files" : choices[p, a] != "" ? "(" choices[p, a] ")" : " ")
}

function quoted(words) { return "'" replaced(words, "'", "'\"'\"'") "'" }
