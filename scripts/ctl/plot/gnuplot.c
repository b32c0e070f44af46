// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "plot.h"

/* The layout, in pixels. */
#define WIDTH		960
#define FIRST_HEIGHT	240
#define HEAT_HEIGHT	180
#define LATENCY_HEIGHT	170
#define OTHER_HEIGHT	110
#define GAP		34	/* above each panel, for its key */
#define KEY_ROW		18	/* for each further row of that */
#define KEY_WIDTH	730
#define KEY_LETTER	9
#define KEY_SAMPLE	50
#define TITLE_HEIGHT	28
#define AXIS_HEIGHT	56

static const char *const axis_labels[NR_PANELS] = {
	[PANEL_BANDWIDTH] = "MB/s",
	[PANEL_IOPS] = "IOPS",
	[PANEL_LATENCY] = "latency, ms",
	[PANEL_RETRIES] = "retry steps/s",
	[PANEL_INTERNAL] = "moved MB/s",
};

/* Latency gets a logarithmic axis if its values differ by more than this factor. */
#define MOST_LINEAR	30

static const char *const colours[NR_COLOURS] = {
	[ROLE_READ] = "#1f5fa8",
	[ROLE_WRITE] = "#2e7d32",
	[ROLE_RETRY] = "#c77700",
	[ROLE_RECLAIM] = "#b3261e",
	[ROLE_OTHER] = "#555555",
	[ROLE_PATROL] = "#7b3fa0",
	"#17a2b8", "#e377c2", "#8c564b", "#a6b01e",
};

struct page {
	FILE *out;
	const struct figure *fig;
	bool text;
	int height, top;	/* in all, and of what is not yet used */
	double end;		/* of the time axis */
};

/* gnuplot expands nothing between single quotes. */
void gnuplot_text(FILE *out, const char *before, const char *text, const char *after)
{
	fputs(before, out);
	for (; *text; text++) {
		if (*text == '\'')
			fputc('\'', out);
		fputc(iscntrl((unsigned char)*text) ? ' ' : *text, out);
	}
	fputs(after, out);
}

const char *gnuplot_colour(int number)
{
	return colours[number % NR_COLOURS];
}

static bool is_drawn(const struct series *series, enum panel panel)
{
	return series->panel == panel && series->role != ROLE_PATROL;
}

static bool has_panel(const struct figure *fig, enum panel panel)
{
	for (const struct series *s = fig->series; s; s = s->next)
		if (is_drawn(s, panel))
			return true;
	return false;
}

static int panel_height(const struct figure *fig, enum panel panel)
{
	for (enum panel above = 0; above < panel; above++)
		if (has_panel(fig, above))
			return panel == PANEL_LATENCY ? LATENCY_HEIGHT : OTHER_HEIGHT;
	return FIRST_HEIGHT;
}

static bool has_several_sources(const struct figure *fig)
{
	for (const struct series *s = fig->series; s; s = s->next)
		if (s->source != fig->series->source)
			return true;
	return false;
}

static bool is_marked(const struct page *page, const struct series *series)
{
	return page->fig->nr_recordings == 1 && !page->text &&
	       (series->role == ROLE_RETRY || series->role == ROLE_RECLAIM ||
		series->role == ROLE_PATROL);
}

/* gnuplot makes no room for a key, and gives each entry the width of the longest. */
static int key_rows(const struct page *page, enum panel panel)
{
	bool several = has_several_sources(page->fig);
	int entries = 0, letters = 0;

	for (const struct series *s = page->fig->series; s; s = s->next) {
		if (!is_drawn(s, panel) && !(panel == PANEL_BANDWIDTH && is_marked(page, s)))
			continue;
		entries++;
		letters = max_t(int, letters,
				strlen(s->label) + (several ? strlen(s->source) + 2 : 0));
	}
	return DIV_ROUND_UP(entries, max(KEY_WIDTH / (KEY_SAMPLE + KEY_LETTER * letters), 1));
}

/* A blank line keeps gnuplot from drawing across a time that has no value. */
static void put_data(FILE *out, const struct series *series, int number)
{
	fprintf(out, "$series%d << END\n", number);
	for (const struct patch *p = series->patches; p < series->patches + series->count; p++) {
		if (p > series->patches && p->from - p[-1].to > (p->to - p->from) / 100)
			fputc('\n', out);
		fprintf(out, "%.9g %.9g %.9g\n", p->from, p->to, p->value);
	}
	fputs("END\n", out);
}

static void measure(struct page *page)
{
	const struct figure *fig = page->fig;

	page->height = AXIS_HEIGHT + (fig->heat.count ? GAP + HEAT_HEIGHT : 0);
	for (enum panel panel = 0; panel < NR_PANELS; panel++)
		if (has_panel(fig, panel))
			page->height += GAP + (key_rows(page, panel) - 1) * KEY_ROW +
					panel_height(fig, panel);
	page->top = page->height;
	page->height += TITLE_HEIGHT;

	for (const struct series *s = fig->series; s; s = s->next)
		page->end = fmax(page->end, s->patches[s->count - 1].to);
	if (fig->heat.count)
		page->end = fmax(page->end, fig->heat.patches[fig->heat.count - 1].to);
}

void gnuplot_begin(FILE *out, enum plot_format format, int width, int height)
{
	if (format == FORMAT_TEXT)
		fprintf(out, "set terminal dumb noenhanced nofeed size 100,%d\n", height / 16);
	else if (format == FORMAT_PDF)
		fprintf(out, "set terminal pdfcairo noenhanced font 'sans,14' size %g,%g\n",
			width / 96.0, height / 96.0);
	else
		fprintf(out, "set terminal %s noenhanced background 'white' size %d,%d\n",
			format == FORMAT_SVG ? "svg font 'sans,14'" : "pngcairo font 'sans,11'",
			width, height);
	fprintf(out, "set encoding utf8\nset border 3\nset tics nomirror out scale 0.5\nset %s\n",
		format == FORMAT_TEXT ? "tics scale 0" :
					"grid ytics linetype 1 linecolor '#e4e4e4'");
}

static void place(struct page *page, int height, int rows, const char *label)
{
	double key = page->top - GAP * 0.3, top = page->top - GAP - (rows - 1) * KEY_ROW;

	page->top = top - height;
	fprintf(page->out, "set tmargin at screen %g\nset bmargin at screen %g\n"
		"set key at graph 1, screen %g right top vertical maxrows %d samplen 2 reverse Left\n"
		"set ylabel '%s'\n", top / page->height, (double)page->top / page->height,
		key / page->height, rows, label);
	if (page->top == AXIS_HEIGHT)
		fputs("set format x '%.9g'\nset xlabel 'seconds'\n", page->out);
}

/* At most about @count round values, such as 2.5M, which gnuplot's formats cannot give. */
static void put_tics(FILE *out, const char *axis, double low, double high, double count)
{
	double least = (high - low) / count, ten = pow(10, floor(log10(least)));
	double step = ten * (least <= 2 * ten ? 2 : least <= 5 * ten ? 5 : 10);
	double unit = high < 1e4 ? 1 : high < 1e6 ? 1e3 : 1e6, first = ceil(low / step);

	fprintf(out, "set %stics (", axis);
	for (int i = 0; i <= count && (first + i) * step <= high; i++) {
		double tic = (first + i) * step;

		fprintf(out, "%s'%g%s' %.9g", i ? ", " : "", tic / unit,
			!tic || unit == 1 ? "" : unit == 1e3 ? "k" : "M", tic);
	}
	fputs(")\n", out);
}

static double scale_axis(const struct page *page, enum panel panel, int height)
{
	double least = INFINITY, most = 0;

	for (const struct series *s = page->fig->series; s; s = s->next) {
		for (size_t i = 0; is_drawn(s, panel) && i < s->count; i++) {
			least = fmin(least, s->patches[i].value ?: INFINITY);
			most = fmax(most, s->patches[i].value);
		}
	}
	if (panel == PANEL_LATENCY && most > MOST_LINEAR * least) {
		fprintf(page->out, "set yrange [%g:%g]\nset logscale y\nset ytics autofreq\n",
			pow(10, floor(log10(least))), most * 1.3);
		return most * 1.3;
	}
	fprintf(page->out, "set yrange [0:%g]\n", most * 1.05);
	put_tics(page->out, "y", 0, most * 1.05, height / 30.0);
	return most * 1.05;
}

/* The spans in which @series is not zero, each wide enough to see. */
static void put_spans(const struct page *page, const struct series *series, int number)
{
	const struct patch *p = series->patches, *end = p + series->count;

	fprintf(page->out, "$spans%d << END\n", number);
	while (p < end) {
		double from = p->from, to = from + 2 * page->end / WIDTH;

		if (!p->value) {
			p++;
			continue;
		}
		for (; p < end && p->from <= to; p++)
			to = p->value ? fmax(to, p->to) : to;
		fprintf(page->out, "%.9g %.9g\n", from, fmin(to, page->end));
	}
	fputs("END\n", page->out);
}

/* Behind the bandwidth: bands where the drive reclaims or patrols, and a strip for retries. */
static void put_marks(const struct page *page, double top)
{
	int number = 0;

	for (const struct series *s = page->fig->series; s; s = s->next, number++) {
		bool strip = s->role == ROLE_RETRY;

		if (!is_marked(page, s))
			continue;
		fprintf(page->out, "$spans%d using 1:(0):1:2:(0):(%g) with boxxyerror ", number,
			strip ? top / 50 : top);
		fprintf(page->out, "fill transparent solid %g noborder linecolor '%s' title '%s', ",
			strip ? 1 : 0.2, colours[s->role], s->label);
	}
}

/* Of the sources in the figure, the number of the one that @series is from. */
static int source_number(const struct figure *fig, const struct series *series)
{
	int number = 0;

	for (const struct series *s = fig->series; s->source != series->source; s = s->next)
		number += s->next->source != s->source;
	return number;
}

/* Latency has gaps, where no request ended, and a value between two of them needs a dot. */
static const char *style_of(const struct series *series)
{
	if (series->count == 1)
		return "points pointtype 7";
	return series->panel == PANEL_LATENCY ? "linespoints pointtype 7 pointsize 0.3" : "lines";
}

/* One source is coloured by what its series measure, and several by source. A maximum is pale. */
static void put_line(const struct page *page, const struct series *series, int number)
{
	bool several = has_several_sources(page->fig);
	int dashes = series->role == ROLE_WRITE ? 2 : series->role == ROLE_OTHER ? 4 : 1;

	fprintf(page->out, "$series%d using (($1 + $2) / 2):3 with %s linewidth %d ", number,
		style_of(series), series->count > 500 || series->is_maximum ? 1 : 2);
	fprintf(page->out, "linecolor '#%s%s' dashtype %d title '", series->is_maximum ? "90" : "",
		gnuplot_colour(several ? source_number(page->fig, series) : series->role) + 1,
		several ? dashes : 1);
	if (several)
		gnuplot_text(page->out, "", series->source, ": ");
	fprintf(page->out, "%s', ", series->label);
}

static void put_panel(struct page *page, enum panel panel)
{
	int height = panel_height(page->fig, panel), number = 0;
	double top = scale_axis(page, panel, height);

	place(page, height, key_rows(page, panel), axis_labels[panel]);
	fputs("plot ", page->out);
	if (panel == PANEL_BANDWIDTH)
		put_marks(page, top);
	for (const struct series *s = page->fig->series; s; s = s->next, number++)
		if (is_drawn(s, panel))
			put_line(page, s, number);
	fputs("NaN notitle\nunset logscale y\n", page->out);
}

static void put_heat(struct page *page)
{
	const struct series *heat = &page->fig->heat;
	double low = INFINITY, high = 0, most = 1, unit;
	FILE *out = page->out;

	for (const struct patch *p = heat->patches; p < heat->patches + heat->count; p++) {
		low = fmin(low, p->low);
		high = fmax(high, p->high);
		most = fmax(most, p->value);
	}
	unit = high > 1 << 30 ? 1 << 30 : 1 << 20;
	fputs("$heat << END\n", out);
	for (const struct patch *p = heat->patches; p < heat->patches + heat->count; p++)
		fprintf(out, "%.9g %.9g %.9g %.9g %.9g\n", p->from, p->to, p->low / unit,
			p->high / unit, p->value);
	fputs("END\n", out);

	place(page, HEAT_HEIGHT, 1, unit == 1 << 30 ? "address, GiB" : "address, MiB");
	put_tics(out, "y", low / unit, high / unit, 6);
	put_tics(out, "cb", 0, most, 6);
	fprintf(out, "unset grid\nset yrange [%.9g:%.9g]\nset cbrange [0:%g]\n"
		"set palette defined (0 '#fdf3d0', 1 '#f2b24c', 2 '#c8401e', 3 '#4a0d1c')\n",
		low / unit, high / unit, most);
	gnuplot_text(out, "set cblabel offset 1 '", heat->label, "'\n");
	fputs("plot $heat using 1:3:1:2:3:4:5 with boxxyerror ", out);
	fputs("fill solid 1 linecolor palette notitle\n", out);
}

void gnuplot_script(FILE *out, const struct figure *fig, enum plot_format format)
{
	struct page page = { .out = out, .fig = fig, .text = format == FORMAT_TEXT };
	int number = 0;

	measure(&page);
	for (const struct series *s = fig->series; s; s = s->next, number++) {
		put_data(out, s, number);
		if (is_marked(&page, s))
			put_spans(&page, s, number);
	}
	gnuplot_begin(out, format, WIDTH, page.height);
	fprintf(out, "set xrange [0:%.9g]\nset format x ''\n"
		"set lmargin at screen %g\nset rmargin at screen %g\n", page.end,
		page.text ? 0.22 : 0.105, fig->heat.count ? 0.87 : 0.97);
	gnuplot_text(out, "set multiplot title '", fig->title, "'\n");
	for (enum panel panel = 0; panel < NR_PANELS; panel++)
		if (has_panel(fig, panel))
			put_panel(&page, panel);
	if (fig->heat.count)
		put_heat(&page);
	fputs("unset multiplot\n", out);
}
