'use strict';
// Answers the requests of protocol 1 by calling a user's reader.
//
// The work is written as generators that yield each promise they wait for. So a reader that is not
// asynchronous gets through a whole batch in one turn, with no promise made.

const readline = require('node:readline');

const { Digest, Listing, formatError, isText, kindOf } = require('./messages.js');

/** @typedef {{ [name: string]: any }} Fields */
/**
 * @template T
 * @typedef {Generator<PromiseLike<unknown>, T, any>} Steps
 */

const DEFAULT_BATCH = 64;
const HEX_OPTIONS = ['delimiter', 'escape', 'quote', 'separator'];

/** @param {string} hex */
const fromHex = (hex) => Buffer.from(hex, 'hex');

/**
 * `fields`, with names such as `emptyChunks` spelt as the protocol's `empty_chunks`.
 * @param {Fields} fields
 * @returns {Fields}
 */
function snakeCased(fields) {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name.replace(/[A-Z]/g, (c) => `_${c.toLowerCase()}`), value]),
  );
}

/**
 * @param {any} value
 * @returns {Steps<any>}
 */
function* settled(value) {
  return typeof value?.then === 'function' ? yield value : value;
}

/**
 * @param {any} items
 * @param {string} what
 */
function requireMany(items, what) {
  // Text can be iterated too, and would pass for a record for each character.
  if (isText(items) || !(items?.[Symbol.iterator] || items?.[Symbol.asyncIterator])) {
    throw new TypeError(`the reader gave ${kindOf(items)} in place of a list of ${what}`);
  }
  return items;
}

/**
 * @param {any} records
 * @param {(record: any) => void} take
 * @returns {Steps<void>}
 */
function* eachRecord(records, take) {
  if (typeof records?.then === 'function') records = yield records;
  if (requireMany(records, 'records')[Symbol.iterator]) {
    for (const record of records) take(record);
  } else {
    yield (async () => {
      for await (const record of records) take(record);
    })();
  }
}

/**
 * @param {any} splits
 * @param {(records: any) => Steps<void>} take
 * @returns {Steps<void>}
 */
function* eachSplit(splits, take) {
  splits = requireMany(yield* settled(splits), 'splits');
  const iterator = (splits[Symbol.iterator] ?? splits[Symbol.asyncIterator]).call(splits);
  for (let next; !(next = yield* settled(iterator.next())).done;) yield* take(next.value);
}

/**
 * The input flows meanwhile, so its end is seen even while a line is being answered.
 * @param {NodeJS.ReadableStream} input
 */
function linesOf(input) {
  return readline.createInterface({ input })[Symbol.asyncIterator]();
}

class Adapter {
  #read;
  #write;
  #counted;
  #hidden;
  #offsets;
  #drive;

  /**
   * @param {Function} read
   * @param {Fields} options the fields of the first line, with `write`, `counted` and `hidden`
   */
  constructor(read, options) {
    if (typeof read !== 'function') {
      throw new TypeError(`the reader must be a function, and not ${kindOf(read)}`);
    }
    const { write, counted, hidden, drive = 'ranges', ...fields } = snakeCased(options);
    if (fields.writes && !write) {
      throw new TypeError('`writes` needs `write`, a function of a path and blocks of records');
    }
    if (fields.dialect) fields.dialect = snakeCased(fields.dialect);
    if (write) fields.writes = true;
    this.#read = read;
    this.#write = write;
    this.#counted = counted;
    this.#hidden = Boolean(hidden) || drive === 'chunks';
    this.#offsets = Boolean(fields.offsets);
    this.#drive = drive;
    const defaults = { name: read.name || 'reader', digests: true, batch: DEFAULT_BATCH };
    this.firstLine = `${JSON.stringify({ protocol: 1, drive, ...defaults, ...fields })}\n`;
  }

  /**
   * @param {string} line a request, or a batch of them
   * @param {<T>(step: () => T, waited: boolean) => T} guard runs each stretch of work between two
   *   promises. `waited` says that the last one was not yet settled when the reader returned it.
   */
  async answer(line, guard = (step) => step()) {
    const steps = this.#answerLine(JSON.parse(line));
    let step = guard(() => steps.next(), false);
    while (!step.done) {
      let waited = false;
      const next = Promise.resolve(step.value).then(
        (value) => guard(() => steps.next(value), waited),
        (error) => guard(() => steps.throw(error), waited),
      );
      Promise.resolve().then(() => (waited = true));
      step = await next;
    }
    return `${step.value}\n`;
  }

  /**
   * @param {Fields} asked
   * @returns {Steps<string>}
   */
  *#answerLine(asked) {
    const replies = [];
    for (const request of asked.batch ?? [asked]) {
      try {
        replies.push(yield* request.write ? this.#answerWrite(request) : this.#answerRead(request));
      } catch (error) {
        replies.push(formatError(error));
      }
    }
    return asked.batch ? `{"batch":[${replies.join(',')}]}` : replies[0];
  }

  /**
   * @param {Fields} request
   * @returns {Steps<string>}
   */
  *#answerWrite({ path, write }) {
    const blocks = write.map((/** @type {string[]} */ block) => block.map(fromHex));
    const marks = yield* settled(this.#write(path, blocks));
    return JSON.stringify({ written: true, marks: Array.isArray(marks) ? marks : [] });
  }

  /**
   * One result for each range, or else just one. Each call is made when its result is asked for.
   * @param {Function} read
   * @param {Fields} request
   */
  *#results(read, request) {
    const path = request.paths ?? request.path;
    if (this.#drive === 'chunks') {
      yield read(request.chunks.map(fromHex), request);
    } else if (this.#drive === 'ranges') {
      for (const [start, length] of request.ranges) yield read(path, start, length, request);
    } else {
      yield read(path, request[this.#drive] ?? null, request);
    }
  }

  /**
   * @param {Fields} request
   * @returns {Steps<string>}
   */
  *#answerRead(request) {
    request.settings ??= {};
    request.options ??= {};
    for (const name of HEX_OPTIONS) request.options[name] &&= fromHex(request.options[name]);

    /** @type {(Digest | Listing)[]} */
    const splits = [];
    /** @type {number[][]} */
    const offsets = [];
    /** @param {unknown} records */
    const takeSplit = (records) => {
      if (!this.#hidden || splits.length === 0) {
        splits.push(request.digests ? new Digest() : new Listing());
      }
      const split = splits[splits.length - 1];
      if (!this.#offsets) return eachRecord(records, (record) => split.add(record));
      const starts = offsets[offsets.push([]) - 1];
      return eachRecord(records, ([offset, record]) => {
        starts.push(offset);
        split.add(record);
      });
    };
    const givesSplits = this.#drive !== 'ranges' && !this.#hidden;
    for (const result of this.#results(this.#read, request)) {
      yield* givesSplits ? eachSplit(result, takeSplit) : takeSplit(result);
    }

    let reply = `"splits":[${splits.join(',')}]`;
    if (request.digests) reply = `"digests":[${splits.join(',')}],"hidden":${this.#hidden}`;
    else if (this.#hidden) reply = `"records":${splits[0]}`;
    else if (this.#offsets) reply += `,"offsets":${JSON.stringify(offsets)}`;
    if (this.#counted) {
      let counted = 0n;
      for (const count of this.#results(this.#counted, request)) {
        counted += BigInt(yield* settled(count));
      }
      reply += `,"counted":${counted}`;
    }
    return `{${reply}}`;
  }
}

module.exports = { Adapter, linesOf, snakeCased };
