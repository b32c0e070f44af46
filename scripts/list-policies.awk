# SPDX-License-Identifier: GPL-2.0
#
# Usage: awk -f list-policies.awk include/rdssd/{settings,counter}_rows.h model/policy/*.c
#
# Print rdssd-policies.h: the policies that the files define, and their settings
# and counters, for the tables to include.  The first two files, and policy.c, say
# which names are taken.  It also declares a module parameter for every setting, as
# the module loader needs their names at compile time, which an array cannot give.

function fail(where, text)
{
	print where ": error: " text >"/dev/stderr"
	failed = 1
}

function quoted(text)
{
	sub(/^[^"]*"/, "", text)
	sub(/".*/, "", text)
	return text
}

function claim(kind, name, where)
{
	if ((kind, name) in taken)
		fail(where, "there is a " kind " called " name " already")
	taken[kind, name] = 1
	if (kind == "setting")
		parameters = parameters "module_param_cb(" name ", &setting_ops, \"" name "\", 0);\n" \
			"MODULE_PARM_DESC(" name ", \"this setting of rdssd0\");\n"
}

function list_rows(file,    i, constant, kind, macro, prefix, slot, text, where)
{
	if (listed[file]++ || !(file in title))
		return
	prefix = title[file] "_"
	gsub(/-/, "_", prefix)
	for (i = 1; i <= rows[file]; i++) {
		text = row[file, i]
		where = file ":" line[file, i]
		split(text, word, /[(, \t\n]+/)
		macro = substr(word[1], length("RDSSD_POLICY_") + 1)
		kind = macro == "COUNTER" ? "counter" : "setting"
		if (index(word[2], prefix) != 1 || word[2] !~ /^[a-z0-9_]+$/)
			fail(where, word[2] " must begin with " prefix ", and be in lower case")
		claim(kind, word[2], where)
		slot = count[kind]++
		constant = "const u32 rdssd_" kind "_of_" word[2]
		slots = slots "extern " constant ";\n" constant " = " slot ";\n"
		sub(/^[^(]*\(/, "", text)
		if (kind == "setting")
			text = slot ", \"" title[file] "\", " text
		table[kind] = table[kind] "#line " line[file, i] " \"" file "\"\n" \
			"[RDSSD_NR_DRIVE_" toupper(kind) "S + " slot "] = OWN_" macro "(" text ",\n"
	}
}

function section(name, text)
{
	printf "#ifdef RDSSD_LIST_%s\n%s#endif\n", name, text
}

{ sub(/\r$/, "") }
FNR == 1 { inside = comment = open = 0 }

FILENAME ~ /rdssd\/(settings|counter)_rows\.h$/ {
	if (/^\tROW\(RDSSD_/)
		claim("counter", quoted($0), FILENAME ":" FNR)
	else if (/^\t[A-Z]+\([a-z]/ && !/^\tROW\(field,/ && split($0, word, /[(,]/))
		claim("setting", word[2], FILENAME ":" FNR)
	next
}

/^[ \t]*\/\*/ { comment = 1 }
comment { comment = !/\*\//; next }

FILENAME ~ /\/policy\.c$/ {
	if (/\.name *= *"/)
		claim("policy", quoted($0), FILENAME ":" FNR)
	next
}

/^[ \t]*RDSSD_POLICY_(NUMBER|SIZE|SWITCH|COUNTER) *\(/ {
	sub(/^[ \t]*/, "")
	open = ++rows[FILENAME]
	line[FILENAME, open] = FNR
}
open {
	ended = sub(/\)[ \t]*;[ \t]*(\/[*\/].*)?$/, ")")
	row[FILENAME, open] = row[FILENAME, open] $0 (ended ? "" : "\n")
	if (ended)
		open = 0
	next
}

/struct +rdssd_policy +[A-Za-z0-9_]+ *=/ {
	if ($1 != "const")
		fail(FILENAME ":" FNR, "a policy begins \"const struct rdssd_policy\", without static")
	symbol = $0
	gsub(/^.*struct +rdssd_policy +| *=.*/, "", symbol)
	home[symbol] = FILENAME
	found[++policies] = symbol
	inside = 1
}
inside && match($0, /\.name[ \t]*=[ \t]*"/) {
	name = quoted(substr($0, RSTART))
	if (name !~ /^[-A-Za-z0-9_.]+$/)
		fail(FILENAME ":" FNR, "a policy's name has letters, digits, '-', '_' and '.' only")
	claim("policy", tolower(name), FILENAME ":" FNR)
	if (!(FILENAME in title))
		title[FILENAME] = tolower(name)
	inside = 0
}

END {
	for (i = 1; i <= policies; i++) {
		list_rows(home[found[i]])
		declarations = declarations "extern const struct rdssd_policy " found[i] ";\n"
		pointers = pointers "&" found[i] ",\n"
	}
	for (file in rows)
		if (rows[file] && !(file in title))
			fail(file, "it has settings or counters, but no policy with a .name")

	print "/* Made by list-policies.awk. Define one of these names, and include it. */"
	section("DECLARATIONS", declarations)
	section("POLICIES", pointers)
	section("SLOTS", slots)
	section("PARAMETERS", parameters)
	section("SETTINGS", table["setting"])
	section("COUNTERS", table["counter"])
	exit failed
}
