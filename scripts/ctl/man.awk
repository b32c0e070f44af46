# SPDX-License-Identifier: GPL-2.0
#
# Usage: HELP | awk -v name=NAME -v section=N -v version=V -v also=PAGES -f man.awk
#
# Turn --help into a man page.  Any further help that follows, from its "Usage:"
# on, becomes a section on the command that it names.

function roff(text)
{
	gsub(/\\/, "\\e", text)
	gsub(/-/, "\\-", text)
	gsub(/'/, "\\(aq", text)
	return "\\&" text
}

function end_examples()
{
	if (examples)
		print ".EE\n.RE"
	examples = 0
}

function heading(text)
{
	end_examples()
	print (helps > 1 ? ".PP\n.I " text ":" : ".SH " toupper(text))
}

function begin_page(summary,	i)
{
	print ".TH " toupper(name) " " section " \"\" \"rdssd " version "\" rdssd"
	print ".SH NAME"
	sub(/\.$/, "", summary)
	print roff(name) " \\- " tolower(substr(summary, 1, 1)) substr(summary, 2)
	print ".SH SYNOPSIS\n.nf"
	for (i = 1; i <= usages; i++)
		print roff(usage[i])
	print ".fi\n.SH DESCRIPTION"
}

/^Usage: / {
	end_examples()
	if (++helps == 2)
		print ".SH THE COMMANDS IN DETAIL"
	if (helps > 1)
		print ".SS " roff(substr($0, 8))
	else
		usage[++usages] = substr($0, 8)
	next
}

!begun && /^ / {
	usage[++usages] = substr($0, 8)
	next
}

!begun {
	begin_page($0)
	begun = 1
}

/^$/ {
	end_examples()
	gap = 1
	next
}

/^Examples:$/ {
	heading("Examples")
	print ".RS 2\n.EX"
	examples = 1
	gap = 0
	next
}

/^[A-Z][^.]*:$/ {
	heading(substr($0, 1, length($0) - 1))
	gap = 0
	next
}

sub(/^Exit status: /, "") {
	heading("Exit status")
	gap = 0
}

examples {
	print roff(substr($0, 3))
	next
}

# An option or a command, then two spaces, then what it does.
/^  / {
	text = substr($0, 3)
	if (text ~ /^-h, --help/)
		next
	if (match(text, /^[^ ].*[^ ]  +/))
		print ".TP\n.B " roff(substr(text, 1, index(text, "  ") - 1))
	sub(/^.*  +/, "", text)
	print roff(text)
	next
}

{
	print (gap ? ".PP\n" : "") roff($0)
	gap = 0
}

END {
	end_examples()
	print ".SH SEE ALSO\n" roff(also) ", and the manual in share/doc/rdssd/."
}
