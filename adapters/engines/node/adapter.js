'use strict';
// Node's stream parsers, fed one write for each chunk.
//
//   adapter.js PARSER

const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');

const { Refused, serve } = require('../../node');

/**
 * @typedef {{ [name: string]: any }} Fields
 * @typedef {(chunks: Buffer[], settings: Fields, options: Fields) => any} Parse
 */

/**
 * A parser's package. It is installed elsewhere, where the type checker does not look.
 * @type {(name: string) => any}
 */
const load = require;

/**
 * What a stream parser gives for these chunks.
 * @param {import('node:stream').Duplex} parser
 * @param {Buffer[]} chunks
 * @returns {Promise<any[]>}
 */
function through(parser, chunks) {
  return new Promise((resolve, reject) => {
    /** @type {any[]} */
    const records = [];
    parser.on('data', (record) => records.push(record));
    parser.on('error', reject).on('end', () => resolve(records));
    for (const chunk of chunks) parser.write(chunk);
    parser.end();
  });
}

/**
 * A stream like a file's or a socket's.
 * @param {Buffer[]} chunks
 */
function streamOf(chunks) {
  return Readable.from(chunks, { objectMode: false, highWaterMark: 0 });
}

/** @param {Fields} options */
const quoteOf = (options) => options.quote?.toString() ?? '"';

const CR = 0x0d;
const LINES = { terminator: 'strip', bom: 'keep', empty_lines: 'keep', bytes: 'utf8' };
const CSV = { rows: true, terminator: 'strip', bytes: 'utf8' };

/**
 * Each parser's first line, and its `parse`. A setting that is null is left at its default.
 * @type {{ [name: string]: Fields & { parse: Parse } }}
 */
const PARSERS = {
  busboy: {
    grammar: 'multipart',
    tuning: { fileHwm: [null, 1] },
    parse: (chunks, settings) =>
      new Promise((resolve, reject) => {
        const headers = { 'content-type': 'multipart/form-data; boundary=boundary' };
        const limits = { fieldSize: Infinity };
        /** @type {import('node:stream').Writable} */
        const parser = load('busboy')({ headers, limits, defCharset: 'latin1', ...settings });
        /** @type {unknown[]} */
        const parts = [];
        parser.on('field', (name, value) => parts.push([name, null, value]));
        parser.on('file', (name, file, { filename }) => {
          const part = buffer(file).then((content) => [name, filename, content]);
          parts.push(part.catch(reject));
        });
        parser.on('error', reject).on('close', () => resolve(Promise.all(parts)));
        streamOf(chunks).pipe(parser);
      }),
  },

  'csv-parse': {
    options: ['quote'],
    empty_chunks: true,
    dialect: {
      ...CSV,
      line_ends: ['lf', 'crlf', 'cr'],
      mixed_line_ends: false,
      bom: 'strip',
      empty_lines: 'drop',
    },
    settings: {
      bom: [true, false],
      comment: [null, '#', '//'],
      comment_no_infix: [false, true],
      delimiter: [',', '::'],
      escape: [null, '\\'],
      from_line: [1, 2],
      record_delimiter: [null, '\r\n', '||'],
      relax_column_count: [false, true],
      relax_quotes: [false, true],
      skip_empty_lines: [true, false],
      trim: [false, true],
    },
    parse(chunks, settings, options) {
      const quote = quoteOf(options);
      return through(load('csv-parse').parse({ quote, escape: quote, ...settings }), chunks);
    },
  },

  'csv-parser': {
    options: ['quote'],
    empty_chunks: true,
    dialect: { ...CSV, line_ends: ['lf', 'crlf'], bom: 'keep', empty_lines: 'drop' },
    settings: {
      escape: [null, '\\'],
      headers: [false, null],
      newline: [null, '\r', '|'],
      skipComments: [false, true],
      skipLines: [0, 1],
    },
    async parse(chunks, settings, options) {
      if (!settings.newline && Buffer.concat(chunks).at(-1) === CR) {
        throw new Refused('a CR that ends the file: it is taken for part of a line end');
      }
      const quote = quoteOf(options);
      const parser = load('csv-parser')({ quote, escape: quote, ...settings });
      // An empty line gives a row with no fields.
      return (await through(parser, chunks)).map(Object.values).filter((row) => row.length > 0);
    },
  },

  'eventsource-parser': {
    grammar: 'sse',
    empty_chunks: true,
    whole_characters: true,
    parse(chunks) {
      /** @type {any[]} */
      const events = [];
      const parser = load('eventsource-parser').createParser({
        onEvent: (/** @type {Fields} */ { event, id, data }) => events.push([event, id, data]),
      });
      for (const chunk of chunks) parser.feed(chunk.toString());
      return events;
    },
  },

  'fast-csv': {
    options: ['quote'],
    empty_chunks: true,
    dialect: { ...CSV, line_ends: ['lf', 'crlf', 'cr'], bom: 'strip', empty_lines: 'drop_blank' },
    settings: {
      comment: [null, '#'],
      escape: [null, '\\'],
      ignoreEmpty: [false, true],
      skipLines: [0, 1],
      skipRows: [0, 1],
      trim: [false, true],
    },
    async parse(chunks, settings, options) {
      const text = Buffer.concat(chunks)
        .toString()
        .replace(/^\ufeff/, '');
      if (text.split(/[\r\n]/).some((line) => /[^ \t]/.test(line) && !/\S/.test(line))) {
        throw new Refused('a line of other white space than spaces and tabs: it counts as blank');
      }
      const parser = load('fast-csv').parse({ quote: quoteOf(options), ...settings });
      // An empty line gives a row with no fields.
      return (await through(parser, chunks)).filter((row) => row.length > 0);
    },
  },

  papaparse: {
    options: ['quote'],
    dialect: {
      ...CSV,
      line_ends: ['lf', 'crlf', 'cr'],
      mixed_line_ends: false,
      bom: 'keep',
      empty_lines: 'drop',
    },
    settings: {
      comments: [null, '#', '//'],
      delimiter: [',', '::'],
      escapeChar: [null, '\\'],
      header: [false, true],
      newline: [null, '\n', '\r\n'],
      skipEmptyLines: [true, false],
      skipFirstNLines: [0, 1],
    },
    // A file's stream gives bytes, or text once it is told an encoding. It can also be piped in.
    tuning: { input: ['bytes', 'text', 'pipe'], fastMode: [null, false] },
    async parse(chunks, { input, ...settings }, options) {
      const papa = load('papaparse');
      const config = { quoteChar: quoteOf(options), ...settings };
      const lines = Buffer.concat(chunks)
        .toString('latin1')
        .split(/[\r\n]/);
      if (settings.skipEmptyLines && lines.includes(config.quoteChar.repeat(2))) {
        throw new Refused('a row of "": it skips lines "which evaluate to an empty string"');
      }
      const stream = input === 'text' ? streamOf(chunks).setEncoding('utf8') : streamOf(chunks);
      const rows = await (input === 'pipe'
        ? through(papa.parse(papa.NODE_STREAM_INPUT, config), chunks)
        : new Promise((resolve, error) => {
            const complete = (/** @type {Fields} */ results) => resolve(results.data);
            papa.parse(stream, { ...config, error, complete });
          }));
      return rows.map((/** @type {object} */ row) => Object.values(row).flat());
    },
  },

  readline: {
    dialect: { ...LINES, line_ends: ['lf', 'crlf', 'cr'] },
    parse: (chunks) =>
      new Promise((resolve) => {
        if (/[\u2028\u2029]/.test(Buffer.concat(chunks).toString())) {
          throw new Refused('U+2028 or U+2029: these end a line by design (nodejs/node#57591)');
        }
        /** @type {string[]} */
        const lines = [];
        require('node:readline')
          .createInterface({ input: streamOf(chunks), crlfDelay: Infinity })
          .on('line', (line) => lines.push(line))
          .on('close', () => resolve(lines));
      }),
  },

  split2: {
    options: ['delimiter'],
    empty_chunks: true,
    dialect: { ...LINES, line_ends: ['lf', 'crlf'] },
    settings: { maxLength: [null, 1, 4] },
    async parse(chunks, settings, { delimiter }) {
      const options = { skipOverflow: true, ...settings };
      const matcher = delimiter?.toString();
      const lines = await through(load('split2')(matcher, undefined, options), chunks);
      // The limit is on "the internal buffer", which may hold part of a terminator. So a line near
      // it or over it may be skipped or not, as the chunks fall. Only a part of one is wrong.
      const longest = settings.maxLength - ((matcher ?? '\r\n').length - 1);
      const text = Buffer.concat(chunks).toString();
      const whole = new Set(text.split(matcher ?? /\r?\n/));
      return lines.filter((line) => !(line.length > longest && whole.has(line)));
    },
  },
};

/** @param {string} name */
function versionOf(name) {
  if (name === 'readline') return process.versions.node;
  // Not every package exports its package.json.
  const folder = require.resolve(name).match(/^.*\/node_modules\/[^/]+/)?.[0];
  return folder ? require(`${folder}/package.json`).version : '';
}

const name = process.argv[2];
if (!Object.hasOwn(PARSERS, name)) {
  console.error(`usage: adapter.js ${Object.keys(PARSERS).join('|')}`);
  process.exit(2);
}
const { parse, ...firstLine } = PARSERS[name];
const declared = Object.entries({ ...firstLine.settings, ...firstLine.tuning });

serve(
  (chunks, { settings, options }) => {
    const values = declared.map(([key, [first]]) => [key, key in settings ? settings[key] : first]);
    return parse(chunks, Object.fromEntries(values.filter(([, value]) => value !== null)), options);
  },
  { name: `${name} ${versionOf(name)}`, drive: 'chunks', batch: 256, ...firstLine },
);
