//! Line charts, as SVG.

use plotters::prelude::*;

/// Okabe and Ito's, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(230, 159, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(90, 90, 90),
    RGBColor(213, 94, 0),
];

pub type Line = Vec<(f64, f64)>;

pub struct Chart {
    pub axes: [String; 2],
    /// Each name has a colour, and a line for each seed.
    pub series: Vec<(String, Vec<Line>)>,
}

impl Chart {
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string does not fail");
        svg
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let points = self.series.iter().flat_map(|(_, lines)| lines).flatten();
        let range = |axis: fn(&(f64, f64)) -> f64, margins: [f64; 2]| {
            let values = || points.clone().map(axis).filter(|value| value.is_finite());
            let [low, high] = [f64::min, f64::max].map(|extreme| values().reduce(extreme).unwrap_or(0.0));
            let [below, above] = margins.map(|margin| margin * (high - low) + 1e-6 * (1.0 + high.abs()));
            low - below..high + above
        };
        let area = SVGBackend::with_string(svg, (760, 380)).into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        builder.margin(10).margin_right(24).x_label_area_size(42).y_label_area_size(72);
        // The legend has the room above the lines.
        let mut chart = builder.build_cartesian_2d(
            range(|point| point.0, [0.0; 2]),
            range(|point| point.1, [0.05, 0.1 + 0.11 * self.series.len() as f64]),
        )?;
        let (font, [x, y]) = (("sans-serif", 16), &self.axes);
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.1)).label_style(font).x_desc(x).y_desc(y).draw()?;
        for ((name, lines), colour) in self.series.iter().zip(COLOURS.into_iter().cycle()) {
            let style = colour.stroke_width(2);
            let paths = lines.iter().map(|line| PathElement::new(line.clone(), style));
            chart.draw_series(paths)?.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperRight).label_font(font).background_style(WHITE.mix(0.85)).draw()?;
        Ok(area.present()?)
    }
}
