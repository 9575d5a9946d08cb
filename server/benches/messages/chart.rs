//! Bars of CPU time, with a scale of its own for each load.

use std::fmt::Write;

const LINE: usize = 20;
const LABEL_WIDTH: f64 = 150.0;
const LONGEST_BAR: f64 = 430.0;

pub fn draw(panels: &[(&str, Vec<(&str, f64)>)]) -> String {
    let (mut shapes, mut y) = (String::new(), 0);
    for (load, bars) in panels {
        y += 3 * LINE / 2;
        writeln!(shapes, r#"<text x="10" y="{y}" font-weight="bold">{load}: CPU µs for each delivery</text>"#).unwrap();
        let most = bars.iter().map(|(_, cost)| *cost).fold(0.0, f64::max);
        for (name, cost) in bars {
            y += LINE;
            let (width, fill) = (LONGEST_BAR * cost / most, if *name == "ours" { "#d9480f" } else { "#868e96" });
            let (top, end) = (y - 12, LABEL_WIDTH + width + 6.0);
            let bar = format!(r#"<rect x="{LABEL_WIDTH}" y="{top}" width="{width:.0}" height="15" fill="{fill}"/>"#);
            writeln!(shapes, r#"<text x="10" y="{y}">{name}</text>{bar}<text x="{end:.0}" y="{y}">{cost:.2}</text>"#)
                .unwrap();
        }
    }
    let size = format!(r#"width="640" height="{}""#, y + LINE);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} font-family=\"sans-serif\" font-size=\"13\">\n\
         <rect {size} fill=\"white\"/>\n{shapes}</svg>\n"
    )
}
