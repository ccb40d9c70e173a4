'use strict';
// The records and errors of protocol 1, as JSON text and as digests.

const zlib = require('node:zlib');

const LONGEST_MESSAGE = 2000;
const LINE_FEED = Buffer.from('\n');

class Refused extends Error {
  name = 'Refused';
}

/** @param {unknown} value */
function kindOf(value) {
  return value === null || value === undefined ? String(value) : Object(value).constructor?.name;
}

/**
 * @param {unknown} value
 * @returns {value is string | ArrayBufferView}
 */
function isText(value) {
  return typeof value === 'string' || ArrayBuffer.isView(value);
}

/** @param {string | ArrayBufferView} text */
function bytesOf(text) {
  if (typeof text === 'string') return Buffer.from(text);
  return Buffer.isBuffer(text) ? text : Buffer.from(text.buffer, text.byteOffset, text.byteLength);
}

/**
 * @param {unknown} record
 * @returns {(Buffer | null)[]}
 */
function fieldsOf(record) {
  if (!Array.isArray(record)) {
    throw new TypeError(`a record is bytes, a string or an array of fields, not ${kindOf(record)}`);
  }
  return Array.from(record, (field) => {
    if (field === null || field === undefined) return null;
    if (isText(field)) return bytesOf(field);
    if (['number', 'bigint', 'boolean'].includes(typeof field)) return Buffer.from(String(field));
    throw new TypeError(`a field is bytes, a string, a number or null, not ${kindOf(field)}`);
  });
}

/** A split's records. Each is encoded as it comes, since a reader may reuse its buffer. */
class Listing {
  #text = '';

  /** @param {unknown} record */
  add(record) {
    const json = isText(record)
      ? `"${bytesOf(record).toString('hex')}"`
      : JSON.stringify(fieldsOf(record).map((field) => field && field.toString('hex')));
    this.#text += this.#text ? `,${json}` : json;
  }

  toString() {
    return `[${this.#text}]`;
  }
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/**
 * zlib.crc32 came with Node 20.15, and is the slower of the two on short input.
 * @param {Buffer} bytes
 * @param {number} before
 */
function crc32(bytes, before) {
  if (bytes.length > 64 && zlib.crc32) return zlib.crc32(bytes, before);
  let crc = ~before;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** @param {unknown} row */
function digestedRow(row) {
  const fields = fieldsOf(row).map((field) =>
    field ? `"${field.toString('latin1').replaceAll('"', '""')}"` : 'NULL',
  );
  return Buffer.from(fields.join(','), 'latin1');
}

/** A split's digest, which takes the same memory however many records there are. */
class Digest {
  #count = 0;
  #sum = 0n;
  #crc = 0;
  #length = 0;

  /** @param {unknown} record */
  add(record) {
    const bytes = isText(record) ? bytesOf(record) : digestedRow(record);
    this.#count += 1;
    this.#sum += BigInt(crc32(bytes, 0));
    this.#crc = crc32(LINE_FEED, crc32(bytes, this.#crc));
    this.#length += bytes.length + 1;
  }

  toString() {
    return `[${this.#count},${BigInt.asUintN(64, this.#sum)},${this.#crc},${this.#length}]`;
  }
}

/** @param {unknown} error */
function formatError(error) {
  if (error instanceof Refused) {
    const refused = error.message.slice(0, LONGEST_MESSAGE) || 'no reason was given';
    return JSON.stringify({ refused });
  }
  return JSON.stringify({ error: String(error).slice(0, LONGEST_MESSAGE) || 'an empty error' });
}

module.exports = { Digest, Listing, Refused, formatError, isText, kindOf };
