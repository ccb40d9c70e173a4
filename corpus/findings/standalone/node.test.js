'use strict';
// Shows each finding in Node's parsers through their own API. It asserts what they give, which is
// wrong. Most are read from a real file, which Node gives in chunks of 64 KiB.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Readable } = require('node:stream');
const { after, test } = require('node:test');

const busboy = require('busboy');
const csvParser = require('csv-parser');
const fastCsv = require('fast-csv');
const papa = require('papaparse');
const split2 = require('split2');

const CHUNK = 64 << 10;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'findings-'));
after(() => fs.rmSync(folder, { recursive: true }));

// A file whose first chunk is `start`, a run of "x" and `before`. The strings are of bytes.
function cutFile(before, rest, start = '') {
  const file = path.join(folder, `${fs.readdirSync(folder).length}.csv`);
  fs.writeFileSync(file, start + before.padStart(CHUNK - start.length, 'x') + rest, 'latin1');
  return fs.createReadStream(file);
}

const whole = (text) => Readable.from([Buffer.from(text)]);
const parsed = (stream, parser) => stream.pipe(parser).toArray();
const papaRows = (stream, config) =>
  new Promise((resolve) =>
    papa.parse(stream, { ...config, complete: ({ data }) => resolve(data) }),
  );

test('papaparse: cut inside a character', async () => {
  assert.deepEqual((await papaRows(cutFile('\n\xc3', '\xa9')))[1], ['\ufffd\ufffd']);
});

test('papaparse: line end guessed from the first chunk', async () => {
  assert.deepEqual((await papaRows(cutFile('', '\r\na\r\nb'))).slice(1), [['a\r'], ['b']]);
});

test('papaparse: skipped line past the first chunk', async () => {
  const config = { skipFirstNLines: 1, newline: '\n' };
  assert.deepEqual(await papaRows(cutFile('', 'a\nb'), config), [['a'], ['b']]);
});

test('csv-parser: cut inside the first CRLF', async () => {
  const rows = await parsed(cutFile('\r', '\na\r\n'), csvParser());
  assert.deepEqual(rows.flatMap(Object.values), ['\na', '\n']);
});

test('csv-parser: cut beside an escape', async () => {
  const rows = (stream) => parsed(stream, csvParser({ escape: '\\', headers: false }));
  assert.deepEqual(await rows(whole('"a\\"b"\nc\n')), [{ 0: 'a"b' }, { 0: 'c' }]);
  assert.deepEqual((await rows(cutFile('\n"a\\', '"b"\nc\n'))).slice(1), [{ 0: '"a"b"\nc\n' }]);
});

test('csv-parser: empty line after a comma', async () => {
  assert.deepEqual((await parsed(whole('h,i\ra,b\r\r'), csvParser()))[1], {});
  assert.deepEqual((await parsed(whole('h,i\ra,\r\r'), csvParser()))[1], { h: '' });
});

test('fast-csv: cut inside the CRLF of a comment', async () => {
  const rows = (stream) => parsed(stream, fastCsv.parse({ comment: '#' }));
  assert.deepEqual(await rows(whole('#\r\na')), [['a']]);
  assert.deepEqual((await rows(cutFile('\r\n#\r', '\na'))).slice(1), [[], ['a']]);
});

test('fast-csv: U+FEFF after a cut', async () => {
  assert.deepEqual((await parsed(whole('x\n\ufeffa\n'), fastCsv.parse()))[1], ['\ufeffa']);
  assert.deepEqual((await parsed(cutFile('\n', '\xef\xbb\xbfa\n'), fastCsv.parse()))[1], ['a']);
});

test('fast-csv: blank first field', async () => {
  assert.deepEqual(await parsed(whole(' , ,a'), fastCsv.parse()), [['', ' ', 'a']]);
});

test('split2: part of a long last line', async () => {
  const lines = await parsed(cutFile('', 'a'), split2({ maxLength: 10, skipOverflow: true }));
  assert.deepEqual(lines, ['x'.repeat(CHUNK)]);
});

test('split2: cut inside the delimiter of a long line', async () => {
  const parser = split2('<>', undefined, { maxLength: 10, skipOverflow: true });
  assert.deepEqual(await parsed(cutFile('<', '>a<>b'), parser), ['b']);
});

test('busboy: blank after a boundary', async () => {
  const names = (blank) =>
    new Promise((resolve, reject) => {
      const found = [];
      busboy({ headers: { 'content-type': 'multipart/form-data; boundary=b' } })
        .on('field', (name) => found.push(name))
        .on('error', reject)
        .on('close', () => resolve(found))
        .end(`--b${blank}\r\nContent-Disposition: form-data; name="a"\r\n\r\n\r\n--b--`);
    });
  assert.deepEqual(await names(''), ['a']);
  assert.deepEqual(await names(' '), []);
});
