import { copy, find, make } from './dom.js';

/** In seconds. The time axis stretches from the first to the second as samples come. */
const [MIN_SPAN, MAX_SPAN] = [20, 180];
/** Samples further apart than this are not joined. */
const MAX_GAP = 4;

/**
 * @typedef {object} Unit
 * @property {string[]} names Each is `step` times the one before, and the first is `base`.
 * @property {number} step
 * @property {number} base
 * @property {number} least The lowest top of a plot, so that an idle one does not magnify noise.
 * @property {number} [floor] The bottom of a log scale. On a linear one, a slow login would flatten all else.
 */
/** @type {Record<string, Unit>} */
export const UNITS = {
  count: { least: 2, step: 1000, base: 1, names: ['', 'k', 'M'] },
  bytes: { least: 1024, step: 1024, base: 1, names: [' B', ' KiB', ' MiB', ' GiB'] },
  seconds: { least: 1e-3, floor: 3e-5, step: 1000, base: 1e-6, names: [' µs', ' ms', ' s'] },
  share: { least: 0.05, step: 1000, base: 0.01, names: ['%'] },
};

/** @type {(value: number, unit: Unit) => [number, string]} The size and name of the multiple that suits a value. */
function multiple(value, { step, base, names }) {
  let index = 0;
  while (index < names.length - 1 && value >= base * step ** (index + 1)) index++;
  return [base * step ** index, names[index]];
}

/** @param {number} value @param {Unit} unit */
export function format(value, unit) {
  if (Number.isNaN(value)) return '–';
  const [size, name] = multiple(value, unit);
  return Number((value / size).toFixed(value / size < 100 ? 1 : 0)) + name;
}

/** Lines over time, with their latest values, or those under the pointer. */
export class Chart {
  /** @type {{ time: number, values: number[] }[]} */
  points = [];
  /** From 0 to 1 across the plot. */
  pointer = NaN;
  element = find(copy('#chart'), 'figure');

  /** @param {string} title @param {Unit} unit @param {string[]} names */
  constructor(title, unit, names) {
    this.unit = unit;
    find(this.element, 'h3').textContent = title;
    const svg = find(this.element, 'svg');
    this.series = names.map((name, index) => {
      const [area, line] = ['area', 'line'].map((kind) => {
        const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
        path.classList.add(kind, `series${index}`);
        svg.prepend(path);
        return path;
      });
      const figure = make('dd', '', '–');
      find(this.element, 'dl').append(make('div', `series${index}`, make('dt', '', name), figure));
      return { area, line, figure };
    });
    svg.onpointermove = svg.onpointerleave = ({ type, clientX }) => {
      const { left, width } = svg.getBoundingClientRect();
      this.pointer = type === 'pointermove' ? (clientX - left) / width : NaN;
      if (this.points.length) this.draw();
    };
  }

  /** @param {number} time In seconds. @param {number[]} values */
  add(time, values, note = '') {
    this.points = [...this.points.filter((point) => point.time >= time - MAX_SPAN), { time, values }];
    find(this.element, 'figcaption small').textContent = note;
    this.draw();
  }

  draw() {
    const { points, unit, element } = this;
    const last = points[points.length - 1];
    const span = Math.max(MIN_SPAN, last.time - points[0].time);
    const peak = Math.max(unit.least, ...points.flatMap((point) => point.values).filter(Number.isFinite));
    const [size] = multiple(peak, unit);
    const decade = size * 10 ** Math.floor(Math.log10(peak / size));
    const top = decade * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((round) => round * decade >= peak) ?? 10);
    const x = (/** @type {number} */ time) => 1000 - ((last.time - time) / span) * 1000;
    const { floor } = unit;
    const height = (/** @type {number} */ value) =>
      floor ? Math.log(Math.max(1, value / floor)) / Math.log(top / floor) : value / top;
    const distance = (/** @type {number} */ time) => Math.abs(x(time) - this.pointer * 1000);
    const shown = points.reduce((best, point) => (distance(point.time) < distance(best.time) ? point : best), last);

    this.series.forEach(({ area, line, figure }, index) => {
      /** @type {number[][][]} */
      const runs = [];
      let joinsUntil = -Infinity;
      for (const { time, values } of points) {
        const isKnown = Number.isFinite(values[index]);
        if (isKnown && time > joinsUntil) runs.push([]);
        if (isKnown) runs[runs.length - 1].push([x(time), 100 - height(values[index]) * 100]);
        joinsUntil = isKnown ? time + MAX_GAP : -Infinity;
      }
      // The `h0` makes a lone sample a dot.
      line.setAttribute('d', runs.map((run) => `M${run.join(' ')}h0`).join(''));
      area.setAttribute('d', runs.map((run) => `M${run.join(' ')}V100H${run[0][0]}Z`).join(''));
      figure.textContent = format(shown.values[index], unit);
    });
    find(element, '.cursor').setAttribute('d', shown === last ? '' : `M${x(shown.time)} 0V100`);
    find(element, '.top').textContent = format(top, unit);
    find(element, '.from').textContent = `${Math.round(span)} s ago`;
    find(element, '.to').textContent = shown === last ? 'now' : `at ${Math.round(last.time - shown.time)} s ago`;
  }
}
