#include "views/common/figure.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>
#include <QSaveFile>
#include <QSvgGenerator>

#include "core/model/error.h"
#include "views/common/qt_text.h"

namespace truelap::views {
namespace {

constexpr int figure_margin = 18;
constexpr int titles_gap = 6;
constexpr int wrapped = Qt::TextWordWrap;
constexpr int dots_per_inch = 96;
constexpr double most_image_pixels = 250e6;

/// It wraps, to three lines at most.
int text_height(const QString& text, const QFont& font, int width) {
  const QFontMetrics metrics(font);
  return std::clamp(metrics.boundingRect(0, 0, width, 0, wrapped, text).height(), metrics.height(),
                    3 * metrics.lineSpacing()) +
         2;
}

int titles_height(const Figure& figure) {
  return text_height(figure.title, chart_font(16, true), figure.size.width()) +
         text_height(figure.subtitle, chart_font(), figure.size.width()) + titles_gap;
}

QSize page_of(const Figure& figure) {
  const int caption = titles_height(figure) + legend_height(figure.legend, figure.size.width());
  return figure.size + QSize(2 * figure_margin, 2 * figure_margin + caption);
}

void paint_page(const Figure& figure, QPaintDevice& device) {
  figure.paint(device, figure.size, [&figure](QPainter& painter) {
    const Theme& colours = light_theme();
    const int width = figure.size.width();
    painter.fillRect(QRect({}, page_of(figure)), colours.surface);
    painter.translate(figure_margin, figure_margin);
    int top = 0;
    for (const auto& [text, font, colour] : {std::tuple(figure.title, chart_font(16, true), colours.text),
                                             {figure.subtitle, chart_font(), colours.muted}}) {
      painter.setFont(font);
      painter.setPen(colour);
      const int height = text_height(text, font, width);
      painter.drawText(QRect(0, top, width, height), wrapped, text);
      top += height;
    }
    const int legend = legend_height(figure.legend, width);
    draw_legend(painter, QRect(0, top + 2, width, legend), figure.legend, colours);
    painter.translate(0, top + titles_gap + legend);
  });
}

void write_svg(const Figure& figure, QBuffer& buffer) {
  QSvgGenerator svg;
  svg.setOutputDevice(&buffer);
  svg.setResolution(dots_per_inch);
  svg.setSize(page_of(figure));
  svg.setViewBox(QRect({}, page_of(figure)));
  // Qt before 6.5 writes these two unescaped, so they hold nothing from the capture.
  svg.setTitle("Truelap chart");
  svg.setDescription("Timings of a CUDA program");
  paint_page(figure, svg);
}

void write_pdf(const Figure& figure, QBuffer& buffer) {
  QPdfWriter pdf(&buffer);
  pdf.setTitle(figure.title);
  pdf.setCreator("Truelap");
  pdf.setResolution(dots_per_inch);
  pdf.setPageSize(
      QPageSize(QSizeF(page_of(figure)) / dots_per_inch, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paint_page(figure, pdf);
}

}  // namespace

QSize parse_figure_size(const QString& text) {
  constexpr int narrowest = 400, lowest = 120, largest = 8000;
  const QStringList sides = text.toLower().split('x');
  const QSize size(sides.front().toInt(), sides.value(1).toInt());
  if (sides.size() > 2 || size.width() < narrowest || size.width() > largest ||
      (sides.size() == 2 && (size.height() < lowest || size.height() > largest))) {
    throw Error(fmt::format(
        "Give the size as WIDTH or WIDTHxHEIGHT, from {}x{} to {} pixels a side, such as 700x320.", narrowest,
        lowest, largest));
  }
  return size;
}

Figure resized(Figure figure, QSize size) {
  figure.size = {size.width(),
                 size.height() > 0 && figure.takes_any_height ? size.height() : figure.size.height()};
  return figure;
}

QImage render_figure(const Figure& figure, double scale) {
  const QSizeF size = QSizeF(page_of(figure)) * scale;
  if (!(size.width() >= 1 && size.height() >= 1 && size.width() * size.height() <= most_image_pixels)) {
    throw Error(
        fmt::format("Scale {} gives an image of {:.0f} by {:.0f} pixels. Choose a scale that gives "
                    "between one and 250 million pixels, or export SVG or PDF.",
                    scale, size.width(), size.height()));
  }
  // Qt ignores a pixel ratio below one.
  if (scale < 1)
    return render_figure(figure, 1).scaled(size.toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  // Transparency turns off the coloured fringes of subpixel text, which suit one screen only.
  QImage image(size.toSize(), QImage::Format_ARGB32_Premultiplied);
  image.fill(light_theme().surface);
  image.setDevicePixelRatio(scale);
  paint_page(figure, image);
  return image;
}

void save_figure(const Figure& figure, const QString& path, double scale) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  const QString ending = QFileInfo(path).suffix().toLower();
  if (ending == "png") {
    render_figure(figure, scale).save(&buffer, "PNG");
  } else if (ending == "svg") {
    write_svg(figure, buffer);
  } else if (ending == "pdf") {
    write_pdf(figure, buffer);
  } else {
    throw Error(
        fmt::format("Cannot tell the format of {}. End the name in .png, .svg or .pdf.", path.toStdString()));
  }
  save_bytes(path, buffer.data());
}

void save_bytes(const QString& path, const QByteArray& bytes) {
  QSaveFile file(path);
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.commit()) {
    throw Error(fmt::format("Cannot write {}: {}.", path.toStdString(), file.errorString().toStdString()));
  }
}

}  // namespace truelap::views
