import * as api from './api.js';
import { Chart, format, UNITS } from './chart.js';
import { find, reasonOf, sleep } from './dom.js';
import { parse, Sample } from './metrics.js';

const { count, bytes, seconds, share } = UNITS;
const THREADS = 'turms_thread_cpu_seconds_total';
const REQUESTS = 'turms_client_request_total';
const UNAUTHORIZED = 1300;

/** @typedef {Record<string, (it: Sample) => number>} Series */
/** @type {(name: string) => Series} */
const latency = (name) => ({ p50: (it) => it.quantile(name, 0.5), p99: (it) => it.quantile(name, 0.99) });
/** @type {(name: string) => Series[string]} */
const gauge = (name) => (it) => it.sum(name);

/** @type {[title: string, unit: import('./chart.js').Unit, series: Series, note?: (it: Sample) => string][]} */
const CHARTS = [
  ['Sessions', count, { connections: gauge('turms_connections'), 'users online': gauge('turms_business_user_online') }],
  [
    'Traffic',
    count,
    {
      messages: (it) => it.rate('turms_business_message_sent_total'),
      requests: (it) => it.rate(REQUESTS),
      refused: (it) => it.rate(REQUESTS, ['refusal', 'server_error']),
    },
    () => 'a second',
  ],
  ['Request latency', seconds, latency('turms_client_request_seconds'), () => 'log scale'],
  ['Commit latency', seconds, latency('turms_commit_seconds'), () => 'log scale'],
  [
    'Memory',
    bytes,
    { resident: gauge('process_resident_memory_bytes') },
    (it) => `${format(it.sum('system_memory_free'), bytes)} available`,
  ],
  [
    'Buffer pool',
    bytes,
    { lent: gauge('turms_pool_lent_bytes'), idle: gauge('turms_pool_idle_bytes') },
    (it) => `at most ${format(it.sum('turms_pool_ceiling_bytes'), bytes)}`,
  ],
  [
    'Queues',
    count,
    { 'sends to disk': gauge('turms_queue_sends'), 'connections waiting': gauge('turms_queue_connections') },
    (it) => `longest wait ${format(Math.max(...it.values('turms_queue_wait_seconds')) * 1000, count)} ms`,
  ],
  [
    'Queued bytes',
    bytes,
    { 'to clients': gauge('turms_queue_unsent_bytes'), 'to workers': gauge('turms_queue_mail_bytes') },
  ],
];

/** @param {HTMLElement} root @param {AbortSignal} ended @param {(reason: string) => void} onUnauthorized */
export async function runDashboard(root, ended, onUnauthorized) {
  const charts = CHARTS.map(([title, unit, series]) => new Chart(title, unit, Object.keys(series)));
  find(root, '.charts').append(...charts.map((chart) => chart.element));
  /** @type {Map<string, Chart>} */
  let threads = new Map();

  /** @param {number} time @param {Sample} sample */
  function plot(time, sample) {
    CHARTS.forEach(([, , series, note], index) => {
      const values = Object.values(series).map((read) => read(sample));
      charts[index].add(time, values, note?.(sample));
    });
    const names = sample.labels(THREADS).sort(new Intl.Collator('en', { numeric: true }).compare);
    if (String(names) !== String([...threads.keys()])) {
      threads = new Map(names.map((name) => [name, threads.get(name) ?? new Chart(name, share, ['CPU'])]));
      find(root, '.threads').replaceChildren(...[...threads.values()].map((chart) => chart.element));
    }
    for (const [name, chart] of threads) chart.add(time, [sample.rate(THREADS, [name])]);
  }

  /** @param {string} state @param {string} why */
  function showHealth(state, why) {
    const health = find(root, '#health');
    // A screen reader would read it out again at each write.
    if (health.textContent === `${state} ${why}`) return;
    health.className = state.toLowerCase();
    find(health, 'strong').textContent = state;
    find(health, 'span').textContent = why;
  }

  /** @param {Sample} sample */
  async function checkHealth(sample) {
    const faults = [...(sample.now.get('turms_health_fault') ?? [])].filter((it) => it[1]).map((it) => it[0]);
    try {
      if (faults.length) await api.text('health');
      showHealth('Healthy', 'taking connections and requests');
    } catch (error) {
      showHealth('Unhealthy', reasonOf(error) + (faults.length > 1 ? ` (faults: ${faults.join(', ')})` : ''));
    }
  }

  /** @type {{ time: number, sample: Sample } | undefined} */
  let last;
  while (!ended.aborted) {
    const tick = sleep(1000);
    try {
      if (document.hidden) last = undefined;
      else {
        const metrics = parse(await api.text('metrics/prometheus'));
        if (ended.aborted) return;
        const time = performance.now() / 1000;
        last = { time, sample: new Sample(metrics, last?.sample.now, time - (last?.time ?? NaN)) };
        plot(time, last.sample);
        await checkHealth(last.sample);
      }
    } catch (error) {
      if (ended.aborted) return;
      if (error instanceof api.Refusal && error.code === UNAUTHORIZED) return onUnauthorized(error.message);
      // It may come back with its counters at zero.
      last = undefined;
      showHealth('Unreachable', `${reasonOf(error)}; still trying`);
    }
    await tick;
  }
}
