'use strict';
// An adapter on this program's standard input and output.

const fs = require('node:fs');

const { Adapter, linesOf } = require('./adapter.js');

/**
 * Returns the only way to write to standard output. Whatever is printed goes to standard error.
 * @returns {(line: string) => void}
 */
function takeStandardOutput() {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  if (!fs.fstatSync(1).isFIFO() || !fs.fstatSync(2).isFIFO()) return write;
  // Loggers, add-ons and child processes write to descriptor 1 itself. Node has no dup2, but a pipe
  // can be opened again, and a new descriptor takes the lowest free number.
  const protocol = fs.openSync('/proc/self/fd/1', 'w');
  fs.closeSync(1);
  fs.openSync('/proc/self/fd/2', 'w');
  return (line) => fs.writeFileSync(protocol, line);
}

/**
 * @param {Function} read
 * @param {import('./adapter.js').Fields} options
 */
async function serve(read, options = {}) {
  const adapter = new Adapter(read, options);
  const say = takeStandardOutput();
  say(adapter.firstLine);
  for await (const line of linesOf(process.stdin)) say(await adapter.answer(line));
}

module.exports = { serve };
