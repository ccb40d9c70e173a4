'use strict';
// Stands in for the splitcheck package in an exported script.

/** @type {{ chunks: string[], options: { [name: string]: any }, settings?: object }[]} */
const REQUESTS = [];

class Refused extends Error {}

/**
 * Prints each request's chunks, and the records that they give.
 * @param {Function} read
 */
async function serve(read) {
  for (const request of REQUESTS) {
    const chunks = request.chunks.map((hex) => Buffer.from(hex, 'hex'));
    const options = { ...request.options };
    for (const name of ['delimiter', 'escape', 'quote', 'separator']) {
      if (name in options) options[name] = Buffer.from(options[name], 'hex');
    }
    console.log(chunks);
    console.log('  ', await read(chunks, { settings: request.settings ?? {}, options }));
  }
}

module.exports = { Refused, serve };
