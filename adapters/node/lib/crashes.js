'use strict';
// What would end a reader's own process must not end the test's: an exception that nothing catches,
// a rejection that nothing handles, and process.exit. Those of other code are left alone.

const { AsyncLocalStorage } = require('node:async_hooks');

/** @typedef {{ crash(status: number, error?: unknown): void }} Owner */

/** @type {AsyncLocalStorage<Owner>} */
const owners = new AsyncLocalStorage();
let users = 0;
let restore = () => {};

function intercept() {
  const { emit, exit } = process;
  // A listener would not do, since the test runner's own would still hear the event.
  process.emit = /** @type {any} */ (
    function (/** @type {string} */ event, /** @type {unknown[]} */ ...details) {
      const owner = owners.getStore();
      if (!owner || (event !== 'uncaughtException' && event !== 'unhandledRejection')) {
        return Reflect.apply(emit, process, [event, ...details]);
      }
      owner.crash(1, details[0]);
      return true;
    }
  );
  process.exit = (status) => {
    const owner = owners.getStore();
    if (!owner) return exit.call(process, status);
    owner.crash(Number(status ?? 0));
    throw new Error('the reader called process.exit');
  };
  restore = () => {
    Object.assign(process, { emit, exit });
    owners.disable();
  };
}

/** Tells owners of their crashes, until the function that it returns is called. */
function catchCrashes() {
  if (users++ === 0) intercept();
  return () => {
    if (--users === 0) restore();
  };
}

/**
 * `owner` gets the crashes of `work`, and of all that it starts.
 * @template T
 * @param {Owner} owner
 * @param {() => T} work
 */
function runAs(owner, work) {
  return owners.run(owner, work);
}

module.exports = { catchCrashes, runAs };
