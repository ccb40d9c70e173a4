'use strict';
// Calls check() as a user's tests do.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');
const { Readable } = require('node:stream');
const { test } = require('node:test');

const { CheckFailed, Refused, check } = require('../node');

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'check-test-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));
process.env.PATH = `${path.dirname(process.env.SPLITCHECK)}:${process.env.PATH}`;
process.env.TMPDIR = path.join(scratch, 'a b');
fs.mkdirSync(process.env.TMPDIR);
process.chdir(scratch);

function* lines(bytes, start, length, back) {
  let at = start && (bytes.indexOf('\n', start - back) + 1 || bytes.length);
  while (at < Math.min(start + length, bytes.length)) {
    const end = bytes.includes('\n', at) ? bytes.indexOf('\n', at) : bytes.length;
    yield bytes.subarray(at, end);
    at = end + 1;
  }
}

const right = (file, start, length) => lines(fs.readFileSync(file), start, length, 1);
const loses = async (file, start, length) =>
  lines(await fs.promises.readFile(file), start, length, 0);
const onTwoCrs =
  (act) =>
  (file, ...range) =>
    fs.readFileSync(file, 'latin1') === '\r\r' ? act() : right(file, ...range);

function fails(read, options, report, status = 1) {
  return assert.rejects(check(read, options), (error) => {
    assert.ok(error instanceof CheckFailed, error);
    assert.match(error.message, report);
    assert.equal(error.status, status);
    return true;
  });
}

test('a right reader passes, and nothing is left behind', async () => {
  const { emit, exit } = process;
  assert.match(await check(right, { cases: 200, jobs: 2 }), /PASS: right .*seed 1\)/);
  assert.deepEqual(fs.readdirSync(process.env.TMPDIR), []);
  assert.deepEqual([process.emit, process.exit], [emit, exit]);
});

test('a faulty asynchronous reader rejects with the shrunk report', () =>
  fails(loses, {}, /lost: .*"\\n" \| "a"/s));

test('a crash is shrunk, and is charged to no other check', async () => {
  const later = (act) => () => new Promise(() => setImmediate(act));
  const crashes = [
    [() => process.exit(0), 'status 0'],
    [later(() => assert.fail('thrown')), 'thrown'],
    [later(() => Promise.reject(new Error('rejected'))), 'rejected'],
  ];
  await Promise.all([
    check(right, { cases: 300 }),
    ...crashes.map(([act, told]) =>
      fails(onTwoCrs(act), { exhaustive: 2 }, RegExp(`crash: .*"\\\\r\\\\r".*${told}`, 's')),
    ),
  ]);
});

test('a hang is reported, whether the reader waits or spins', async () => {
  const spin = () => {
    for (;;);
  };
  const quick = { timeout: 200, batch: 1, exhaustive: 2 };
  const spins = onTwoCrs(spin);
  for (const read of [onTwoCrs(() => new Promise(() => {})), spins, async (...a) => spins(...a)]) {
    await fails(read, quick, /hang: .*"\\r\\r"/s);
  }
});

test('a stream is checked against a grammar', async () => {
  fs.writeFileSync('accents.abnf', 'file = *record\nrecord = *("a" / %xC3.A9) LF\n');
  const options = { drive: 'chunks', grammar: 'accents.abnf' };
  const parse = (encoding) => (chunks) => {
    const texts = Readable.from(chunks).map((chunk) => chunk.toString(encoding));
    return readline.createInterface({ input: texts, crlfDelay: Infinity });
  };
  await check(parse('latin1'), { ...options, cases: 10 });
  await fails(parse('utf8'), options, /altered: /);
});

test('a reader that tests nothing rejects', () =>
  fails(() => Promise.reject(new Refused('everything')), { cases: 20 }, /refused/, 4));

test('bad usage names the mistake', async () => {
  await assert.rejects(check(right, { budgte: '1s' }), { name: 'TypeError', message: /budgte/ });
  await assert.rejects(check([]), { name: 'TypeError', message: /function/ });
});

test('the environment gives what the call leaves out', async () => {
  const rare = (file, ...range) =>
    (fs.readFileSync(file, 'latin1') === 'rare\nword' ? loses : right)(file, ...range);
  fs.writeFileSync('rare.json', '{"format":1,"content":"rare\\\\nword","cuts":[5]}');
  Object.assign(process.env, { SPLITCHECK_SEED: '42', SPLITCHECK_OUT: 'kept here' });
  await fails(loses, {}, /kept here\/lost-.*seed 42\)/s);
  await fails(loses, { seed: 7 }, /seed 7\)/);
  await check(rare, { cases: 20 });
  process.env.SPLITCHECK_REGRESSIONS = 'rare.json';
  await fails(rare, { cases: 20 }, /"rare/);
  process.env.SPLITCHECK_KNOWN = 'absent.json';
  await assert.rejects(check(right), /absent\.json/);
});
