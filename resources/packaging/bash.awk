# Writes the completion for bash from what help.awk has read.

BEGIN {
  print "_limn() {"
  print "  local cur prev words cword command= options="
  print "  _init_completion -s || return"
  print "  ((cword > 1)) && command=${words[1]}"
  print "  case $command in"
  for (p = 1; p <= commands; p++) {
    printCase(p, name[p])
    names = names " " name[p]
  }
  printCase(0, "*")
  print "  esac"
  print "  if [[ $cur == -* ]]; then"
  print "    " offer("$options")
  print "  else"
  print "    ((cword == 1)) && " offer(trimmed(names))
  print "    _filedir"
  print "  fi"
  print "}"
  print "complete -F _limn limn"
}

function printCase(p, pattern,    a, options) {
  print "    " pattern ")"
  print "      case $prev in"
  for (a = 1; a <= arguments[p]; a++) {
    if (!isOption[p, a])
      continue
    options = options " " replaced(flags[p, a], ",", " ")
    if (value[p, a] != "")
      print "        " replaced(flags[p, a], ",", "|") ") " (takesPath(p, a) ? "_filedir" : offer(choices[p, a])) "; return ;;"
  }
  print "      esac"
  print "      options='" trimmed(options) "' ;;"
}

function offer(words) { return "COMPREPLY=($(compgen -W \"" words "\" -- \"$cur\"))" }
