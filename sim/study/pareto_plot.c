/*
 * Uses only plain shapes and presentation attributes, which every converter to PDF keeps. A series
 * differs from the others in colour, marker and dashes, so the figure also reads in grey.
 */
#include "sim/study/pareto_plot.h"

#include <math.h>
#include <string.h>

#include "common/array.h"

/* In units of 1/100 inch, so that the text comes to 8 points. */
enum {
    WIDTH = 340,
    LEFT = 48,
    RIGHT = WIDTH - 16,
    TOP = 8,
    BOTTOM = 196,
    LEGEND_TOP = BOTTOM + 48,
    FONT = 11,
    LINE = 14,
    LETTER = 6, /* a mean width, generous in Helvetica */
    SAMPLE = 26,
    MAX_TICKS = 7,
    ZERO_INSET = 10, /* from the left edge to a cost of 0 that stands apart */
    ZERO_ROOM = 34,  /* and to where the logarithmic axis then starts */
};

/* Okabe and Ito's palette for colour-blind readers, less its yellow, which is faint on white. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};
static const char *const dashes[] = {"none", "5 2", "1.5 2", "6 2 1.5 2"};
static const char *const markers[] = {
    "m-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0z", /* circle */
    "m-2.3-2.3h4.6v4.6h-4.6z",                          /* square */
    "m0-3.3l3 5.2h-6z",                                 /* triangle */
    "m0-3.3l3.1 3.3l-3.1 3.3l-3.1-3.3z",                /* diamond */
    "m0 3.3l3-5.2h-6z",                                 /* triangle, down */
    "m-1-3h2v2h2v2h-2v2h-2v-2h-2v-2h2z",                /* cross */
};

/* On a logarithmic axis, low, high and step are exponents of two. */
typedef struct axis {
    double low, high, step;
    bool logarithmic;
} axis;

typedef struct figure {
    const hl_plot *plot;
    FILE *out;
    axis x, y;
    bool zero_apart; /* some cost is 0, for which a logarithmic axis has no place */
} figure;

static axis linear_axis(double least, double most)
{
    double span = most - least > 1e-9 * fabs(most) ? most - least : most != 0 ? fabs(most) / 10 : 1;
    double rough = span / (MAX_TICKS - 1), power = pow(10, floor(log10(rough)));
    double step = power * (rough <= power       ? 1
                           : rough <= 2 * power ? 2
                           : rough <= 5 * power ? 5
                                                : 10);
    axis a = {floor(least / step + 1e-9) * step, ceil(most / step - 1e-9) * step, step, false};
    a.low -= a.high - a.low < step / 2 ? step : 0;
    return a;
}

static axis logarithmic_axis(double least, double most)
{
    double low = log2(least), high = log2(most), margin = (high - low) / 25;
    axis a = {low - margin, high + margin, 1, true};
    if (high - low < 2) /* so that there are two ticks */
        a = (axis){floor(low), fmax(ceil(high), floor(low) + 1), 1, true};
    a.step = ceil((a.high - a.low) / MAX_TICKS);
    return a;
}

static void choose_axes(figure *f)
{
    double cheapest = INFINITY, above_zero = INFINITY, dearest = -INFINITY;
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < f->plot->point_count; i++) {
        const hl_pareto_point *point = &f->plot->points[i];
        double spread = point->on_front ? point->spread : 0;
        cheapest = fmin(cheapest, point->cost);
        above_zero = point->cost > 0 ? fmin(above_zero, point->cost) : above_zero;
        dearest = fmax(dearest, point->cost);
        least = fmin(least, point->score - spread);
        most = fmax(most, point->score + spread);
    }
    bool logarithmic = cheapest >= 0 && dearest > 0 && !f->plot->linear_cost;
    f->zero_apart = logarithmic && cheapest == 0;
    f->x = logarithmic ? logarithmic_axis(above_zero, dearest) : linear_axis(cheapest, dearest);
    f->y = linear_axis(least, most);
}

static double fraction(const axis *a, double value)
{
    return ((a->logarithmic ? log2(value) : value) - a->low) / (a->high - a->low);
}

static double x_of(const figure *f, double cost)
{
    if (f->zero_apart && cost == 0)
        return LEFT + ZERO_INSET;
    double left = LEFT + (f->zero_apart ? ZERO_ROOM : 0);
    return left + (RIGHT - left) * fraction(&f->x, cost);
}

static double y_of(const figure *f, double score)
{
    return BOTTOM - (BOTTOM - TOP) * fmin(1, fmax(0, fraction(&f->y, score)));
}

/* XML forbids control characters, U+FFFE and U+FFFF, even escaped. */
static void put_text(const char *text, FILE *out)
{
    for (; *text; text++) {
        bool no_character = !strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3);
        text += no_character ? 2 : 0;
        if (no_character || (unsigned char)*text < ' ')
            fputc('?', out);
        else if (strchr("<>&", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

/* 512, 4K and 2M for powers of two; 0.25, 40k and 3M for the rest. */
static void put_tick(const axis *a, double value, FILE *out)
{
    double unit = a->logarithmic ? 1024 : 1000;
    double size = a->logarithmic ? value : a->step;
    int prefix = 0;
    for (; size >= unit && prefix < 4; prefix++)
        size /= unit, value /= unit;
    int decimals = a->logarithmic || size >= 1 ? 0 : (int)ceil(-log10(size) - 1e-9);
    if (a->logarithmic)
        fprintf(out, "%g", value);
    else
        fprintf(out, "%.*f", decimals, fabs(value) < size / 2 ? 0 : value);
    if (prefix && value != 0)
        fputc(prefix == 1 && a->logarithmic ? 'K' : " kMGT"[prefix], out);
}

static void draw_ticks(const figure *f, const axis *a)
{
    double first = ceil(a->low / a->step - 1e-6);
    for (int i = 0; first + i <= a->high / a->step + 1e-6; i++) {
        double place = (first + i) * a->step, value = a->logarithmic ? exp2(place) : place;
        if (a == &f->x)
            fprintf(f->out,
                    "<path d=\"M%.2f %dV%d\" stroke=\"#e2e2e2\" stroke-width=\"0.6\"/>"
                    "<text x=\"%.2f\" y=\"%d\" text-anchor=\"middle\">",
                    x_of(f, value), TOP, BOTTOM, x_of(f, value), BOTTOM + LINE);
        else
            fprintf(f->out,
                    "<path d=\"M%d %.2fH%d\" stroke=\"#e2e2e2\" stroke-width=\"0.6\"/>"
                    "<text x=\"%d\" y=\"%.2f\" text-anchor=\"end\">",
                    LEFT, y_of(f, value), RIGHT, LEFT - 5, y_of(f, value) + 0.35 * FONT);
        put_tick(a, value, f->out);
        fputs("</text>\n", f->out);
    }
}

/* Its label, and two slashes that break the axis after it. */
static void draw_zero(const figure *f)
{
    fprintf(f->out,
            "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">0</text>"
            "<path d=\"M%d %dl3-8m1 8l3-8\" stroke=\"#000\" stroke-width=\"0.8\"/>\n",
            LEFT + ZERO_INSET, BOTTOM + LINE, LEFT + 2 * ZERO_INSET, BOTTOM + 4);
}

static void draw_axes(const figure *f)
{
    if (f->zero_apart)
        draw_zero(f);
    draw_ticks(f, &f->x);
    draw_ticks(f, &f->y);
    fprintf(f->out,
            "<path d=\"M%d %dV%dH%d\" fill=\"none\" stroke=\"#000\" stroke-width=\"0.8\"/>\n", LEFT,
            TOP, BOTTOM, RIGHT);
    fprintf(f->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">", (LEFT + RIGHT) / 2,
            BOTTOM + 2 * LINE + 1);
    put_text(f->plot->cost_label, f->out);
    fprintf(f->out,
            "</text>\n<text transform=\"translate(%d %d) rotate(-90)\" text-anchor=\"middle\">",
            FONT, (TOP + BOTTOM) / 2);
    put_text(f->plot->score_label, f->out);
    fputs("</text>\n", f->out);
}

static const char *colour_of(size_t series)
{
    return colours[series % HL_LENGTH(colours)];
}

/* The caller adds the path's points, and then calls end_line. */
static void begin_line(size_t series, FILE *out)
{
    fprintf(out,
            "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.2\" stroke-linejoin=\"round\""
            " stroke-dasharray=\"%s\" d=\"",
            colour_of(series), dashes[series % HL_LENGTH(dashes)]);
}

static void end_line(FILE *out)
{
    fputs("\"/>\n", out);
}

static void draw_marker(const char *role, size_t series, double x, double y, FILE *out)
{
    fprintf(out, "<path class=\"%s\" fill=\"%s\" d=\"M%.2f %.2f%s\"/>\n", role, colour_of(series),
            x, y, markers[series % HL_LENGTH(markers)]);
}

static void draw_beaten(const figure *f)
{
    for (const hl_pareto_point *point = f->plot->points;
         point < f->plot->points + f->plot->point_count; point++)
        if (!point->on_front)
            fprintf(
                f->out,
                "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"1.2\" fill=\"%s\" fill-opacity=\"0.3\"/>\n",
                x_of(f, point->cost), y_of(f, point->score), colour_of(point->series));
}

static void draw_spread(const figure *f, const hl_pareto_point *point)
{
    double low = y_of(f, point->score - point->spread),
           high = y_of(f, point->score + point->spread);
    fprintf(f->out,
            "<path stroke=\"%s\" stroke-width=\"0.7\" d=\"M%.2f %.2fh4m-2 0V%.2fm-2 0h4\"/>\n",
            colour_of(point->series), x_of(f, point->cost) - 2, low, high);
}

static void draw_front(const figure *f, size_t series)
{
    const hl_pareto_point *end = f->plot->points + f->plot->point_count;
    char command = 'M';
    begin_line(series, f->out);
    for (const hl_pareto_point *point = f->plot->points; point < end; point++) {
        if (point->on_front && point->series == series) {
            fprintf(f->out, "%c%.2f %.2f", command, x_of(f, point->cost), y_of(f, point->score));
            command = 'L';
        }
    }
    end_line(f->out);
    for (const hl_pareto_point *point = f->plot->points; point < end; point++) {
        if (!point->on_front || point->series != series)
            continue;
        if (point->spread > 0)
            draw_spread(f, point);
        draw_marker("front", series, x_of(f, point->cost), y_of(f, point->score), f->out);
    }
}

/* Column `column` of a legend of `columns` is as wide as its longest name. */
static size_t left_of_column(const hl_plot *plot, size_t column, size_t columns)
{
    size_t left = 0;
    while (column--) {
        size_t longest = 0;
        for (size_t i = column; i < plot->series_count; i += columns)
            longest = strlen(plot->series[i]) > longest ? strlen(plot->series[i]) : longest;
        left += SAMPLE + LETTER * longest + LINE;
    }
    return left;
}

/* The legend stands below the axes, where it can hide nothing. 0 if there is none. */
static size_t legend_columns(const hl_plot *plot)
{
    size_t count = plot->series_count, columns = count;
    if (count < 2)
        return count && *plot->series[0];
    while (columns > 1 && left_of_column(plot, columns, columns) > WIDTH)
        columns--;
    size_t rows = 1 + (count - 1) / columns, even = 1 + (count - 1) / rows;
    return left_of_column(plot, even, even) <= WIDTH ? even : columns;
}

static void draw_legend(const figure *f, size_t columns)
{
    double margin = fmax(0, WIDTH - (double)left_of_column(f->plot, columns, columns)) / 2;
    for (size_t i = 0; i < f->plot->series_count; i++) {
        size_t row = i / columns;
        double x = margin + LINE / 2.0 + (double)left_of_column(f->plot, i % columns, columns);
        double y = LEGEND_TOP + (double)row * LINE;
        begin_line(i, f->out);
        fprintf(f->out, "M%.2f %.2fh%d", x, y, SAMPLE - 4);
        end_line(f->out);
        draw_marker("legend", i, x + (SAMPLE - 4) / 2.0, y, f->out);
        fprintf(f->out, "<text x=\"%.2f\" y=\"%.2f\">", x + SAMPLE, y + 0.35 * FONT);
        put_text(f->plot->series[i], f->out);
        fputs("</text>\n", f->out);
    }
}

void hl_plot_write(const hl_plot *plot, FILE *stream)
{
    figure f = {.plot = plot, .out = stream};
    choose_axes(&f);
    size_t columns = legend_columns(plot);
    size_t rows = columns ? (plot->series_count + columns - 1) / columns : 0;
    int height = LEGEND_TOP + (rows ? (int)rows * LINE - 4 : -12);
    fprintf(
        stream,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.2fin\" height=\"%.2fin\""
        " viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"%d\">\n"
        "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n",
        WIDTH / 100.0, height / 100.0, WIDTH, height, FONT, WIDTH, height);
    draw_axes(&f);
    draw_beaten(&f);
    for (size_t series = plot->series_count; series--;)
        draw_front(&f, series);
    if (columns)
        draw_legend(&f, columns);
    fputs("</svg>\n", stream);
}
