# Reads the --help of `program` and of its commands, for the script that follows to write from.
# Page 0 is the program's own, and pages 1 to `commands` are the commands'.
#   name[p], summary[p], usage[p], footer[p]
#   for each argument a up to arguments[p]: flags[p, a], text[p, a], isOption[p, a], isRequired[p, a],
#     value[p, a] (such as FILE; empty for a switch), choices[p, a] (between spaces), range[p, a]

BEGIN {
  COLUMN = 30  # Where CLI11 starts a description. After a longer head it does so on the next line.
  INDENT = sprintf("%" COLUMN "s", "")
  commands = 0
  for (p = 0; p <= commands; p++)
    readPage(p)
}

function readPage(p,    command, line, lines, count, i, section) {
  command = "'" program "' " name[p] " --help"
  while ((command | getline line) > 0)
    lines[++count] = line
  if (close(command) != 0 || count == 0) {
    print "No help came from " command > "/dev/stderr"
    exit 1
  }
  for (i = 1; i <= count && lines[i] !~ /^Usage: /; i++)
    summary[p] = trimmed(summary[p] " " lines[i])
  usage[p] = substr(lines[i], length("Usage: ") + 1)
  while (++i <= count) {
    if (lines[i] == "")
      section = ""
    else if (footer[p] == "" && section == "" && lines[i] ~ /^[A-Za-z ]+:$/ && lines[i] !~ /Examples?:$/)
      section = lines[i]
    else if (section == "")
      footer[p] = footer[p] lines[i] "\n"
    else if (section == "Subcommands:") {
      if (p == 0 && match(lines[i], /^  [^ ]+/))
        name[++commands] = trimmed(substr(lines[i], 1, RLENGTH))
    } else if (index(lines[i + 1], INDENT) == 1) {
      addArgument(p, trimmed(lines[i]), lines[i + 1])
      i++
    } else
      addArgument(p, trimmed(substr(lines[i], 1, COLUMN)), substr(lines[i], COLUMN + 1))
  }
}

# A head is like "-o,--output FILE REQUIRED" or "--model TEXT:{a,b}".
function addArgument(p, head, description,    a, words) {
  a = ++arguments[p]
  split(head, words, /[ :=]/)
  flags[p, a] = words[1]
  gsub(/\{[^}]*\}/, "", flags[p, a])  # A negated switch shows its value.
  value[p, a] = words[2] ~ /^(REQUIRED|Needs|Excludes)$/ ? "" : words[2]
  text[p, a] = trimmed(description)
  isOption[p, a] = head ~ /^-/
  isRequired[p, a] = head ~ / REQUIRED/
  if (match(head, /:\{[^}]*\}/)) {
    choices[p, a] = substr(head, RSTART + 2, RLENGTH - 3)
    gsub(/,/, " ", choices[p, a])
  }
  if (match(head, / in \[[^]]*\]/))
    range[p, a] = substr(head, RSTART + 5, RLENGTH - 6)
}

function takesPath(p, a) { return choices[p, a] == "" && value[p, a] ~ /FILE|PATH|DIR|FOLDER/ }

function trimmed(words) {
  gsub(/^ +| +$/, "", words)
  return words
}

function replaced(words, pattern, replacement) {
  gsub(pattern, replacement, words)
  return words
}
