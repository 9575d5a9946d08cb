/**
 * One reading: for each metric, its values by label. A metric without labels has the label ''.
 * @typedef {Map<string, Map<string, number>>} Metrics
 */

/** Threads may share a name, and are then added up. @param {string} text In Prometheus' format. */
export function parse(text) {
  /** @type {Metrics} */
  const metrics = new Map();
  for (const [, name, label = '', value] of text.matchAll(/^(\w+)(?:\{\w+="(.*)"\})? (\S+)$/gm)) {
    const values = metrics.get(name) ?? new Map();
    metrics.set(name, values.set(label, (values.get(label) ?? 0) + Number(value)));
  }
  return metrics;
}

/** A reading beside the one before it. What they cannot tell is NaN, which a chart leaves blank. */
export class Sample {
  /** @param {Metrics} now @param {Metrics | undefined} before @param {number} seconds Between the two. */
  constructor(now, before, seconds) {
    this.now = now;
    this.before = before;
    this.seconds = seconds;
  }

  /** @param {string} name */
  labels = (name) => [...(this.now.get(name)?.keys() ?? [])];

  /** @param {string} name */
  values = (name) => [...(this.now.get(name)?.values() ?? [NaN])];

  /** @param {string} name */
  sum = (name) => this.values(name).reduce((a, b) => a + b);

  /** A counter falls only when the server restarts. @param {string} name @param {string} label */
  growth(name, label) {
    const growth = (this.now.get(name)?.get(label) ?? NaN) - (this.before?.get(name)?.get(label) ?? NaN);
    return growth >= 0 ? growth : NaN;
  }

  /** @param {string} name */
  rate = (name, labels = this.labels(name)) =>
    labels.reduce((sum, label) => sum + this.growth(name, label), 0) / this.seconds;

  /** Interpolates within a bucket, as Prometheus does. @param {string} histogram @param {number} share */
  quantile(histogram, share) {
    const name = `${histogram}_bucket`;
    const rank = share * this.growth(name, '+Inf');
    let [floor, below] = [0, 0];
    for (const bound of rank > 0 ? this.labels(name) : []) {
      if (bound === '+Inf') return floor;
      const count = this.growth(name, bound);
      if (count >= rank) return floor + ((Number(bound) - floor) * (rank - below)) / (count - below);
      [floor, below] = [Number(bound), count];
    }
    return NaN;
  }
}
