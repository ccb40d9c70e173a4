'use strict';
// check(): the command's own search, on a function.

const { AssertionError } = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');

const { Adapter, snakeCased } = require('./adapter.js');
const { runCommand } = require('./host.js');

/** @typedef {import('./adapter.js').Fields} Fields */

// The options that describe the reader. Every other one is a flag, which the command checks.
const SERVE_OPTIONS = new Set(
  `batch codecs counted dialect digests drive dynamic_split empty_chunks filters grammar hidden
  huge_files name offsets options ordered past_end resume settings several_files short_reads suffix
  tuning whole_characters write writes`.split(/\s+/),
);
const FLAGS_IN_ENVIRONMENT = ['seed', 'budget', 'out', 'known', 'timeout'];
const DURATIONS = ['budget', 'timeout'];
const BAD_USAGE = 2;

class CheckFailed extends AssertionError {
  /**
   * @param {string} report
   * @param {number} status
   */
  constructor(report, status) {
    super({ message: report, stackStartFn: check });
    this.status = status;
    // Not enumerable, or test runners would print the report twice.
    Object.defineProperty(this, 'report', { value: report });
  }
}

/** The one in the npm package; or, for a package that is used from its sources, that on the PATH. */
function commandPath() {
  const bundled = path.join(__dirname, '..', 'native', 'bin', 'splitcheck');
  return fs.existsSync(bundled) ? bundled : 'splitcheck';
}

/** @param {unknown} value */
function textOf(value) {
  if (value instanceof Uint8Array)
    return Buffer.from(value).toString('hex').replace(/../g, '\\x$&');
  return String(value ?? '');
}

/**
 * @param {string} name
 * @param {any} value
 * @returns {string[]}
 */
function wordsOf(name, value) {
  const flag = `--${name.replaceAll('_', '-')}`;
  if (value === null || value === undefined || value === false) return [];
  if (value === true) return [flag];
  if (Array.isArray(value)) return value.flatMap((item) => wordsOf(name, item));
  if (name === 'option' && typeof value === 'object') {
    return Object.keys(value).flatMap((key) => [flag, `${key}=${textOf(value[key])}`]);
  }
  return [
    flag,
    DURATIONS.includes(name) && typeof value === 'number' ? `${value}ms` : textOf(value),
  ];
}

/**
 * @param {Fields} given
 * @returns {Fields}
 */
function withDefaults(given) {
  const variables = FLAGS_IN_ENVIRONMENT.map((n) => [
    n,
    process.env[`SPLITCHECK_${n.toUpperCase()}`],
  ]);
  const fromEnvironment = Object.fromEntries(variables.filter(([, value]) => value));
  let flags = { ...fromEnvironment, ...given };
  if (!flags.file) {
    const regressions = [process.env.SPLITCHECK_REGRESSIONS || null, flags.regressions];
    flags = { seed: 1, first: !fromEnvironment.budget, ...flags, regressions };
  }
  if (flags.seed === 'random') delete flags.seed;
  return flags;
}

/**
 * A little longer than the command waits for a usual reply. A wrong guess only costs time.
 * @param {string | number} timeout
 */
function limitFor(timeout = '5s') {
  const [, amount, unit] = /^([\d.]+)(ms|s|m|h)$/.exec(wordsOf('timeout', timeout)[1]) ?? [];
  const milliseconds = Number(amount) * ({ ms: 1, s: 1e3, m: 6e4, h: 36e5 }[unit] ?? NaN);
  return 1.25 * (milliseconds || 5000) + 100;
}

/** @param {string} word */
function quoted(word) {
  return /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * The command can only name the relay, which is of no use without the test.
 * @param {string} report
 */
function withTestAsReplay(report) {
  const rerun = ['node', ...process.execArgv, ...process.argv.slice(1)].map(quoted).join(' ');
  return report.replace(
    /^( {2}case +(.+)\n {2}replay +).*/gm,
    (_, before, saved) => `${before}SPLITCHECK_REGRESSIONS=${quoted(saved)} ${rerun}`,
  );
}

/**
 * @param {Function} read
 * @param {Fields} options
 */
async function check(read, options = {}) {
  const entries = Object.entries(snakeCased(options));
  const described = Object.fromEntries(entries.filter(([name]) => SERVE_OPTIONS.has(name)));
  const flags = withDefaults(Object.fromEntries(entries.filter(([name]) => !(name in described))));
  const words = Object.entries(flags).flatMap(([name, value]) => wordsOf(name, value));
  const { status, output } = await runCommand(
    [commandPath(), 'check', ...words],
    new Adapter(read, described),
    limitFor(flags.timeout ?? undefined),
  );
  if (status === 0) return output;
  if (status === BAD_USAGE) throw new TypeError(output.trim());
  throw new CheckFailed(withTestAsReplay(output), status);
}

module.exports = { CheckFailed, check };
