'use strict';
// Runs the command, and serves it a reader that lives in this process.
//
// The command's adapter is relay.sh, which only says its process id and waits. Its standard streams
// are pipes, which this process opens through /proc.

const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { inspect } = require('node:util');
const vm = require('node:vm');

const { linesOf } = require('./adapter.js');
const { catchCrashes, runAs } = require('./crashes.js');

/** @typedef {import('./adapter.js').Adapter} Adapter */
/** @typedef {import('node:stream').Readable} Readable */

const { O_NONBLOCK, O_RDONLY, O_RDWR, O_WRONLY } = fs.constants;
const RELAY = ['/bin/sh', path.join(__dirname, 'relay.sh')];
// Once a hang has been seen, most are the same one being shrunk, and are given up on early.
const LIMIT_AFTER_A_HANG_MS = 50;

const CALL_STEP = new vm.Script('step()');
/** @type {vm.Context | undefined} */
let stepContext;

/**
 * Node can stop a loop that never ends only in a script that it runs with a timeout.
 * @template T
 * @param {() => T} step
 * @param {number} timeout
 * @returns {T}
 */
function runWithin(step, timeout) {
  stepContext ??= vm.createContext();
  stepContext.step = step;
  return CALL_STEP.runInContext(stepContext, { timeout: Math.ceil(timeout) });
}

/** One life of the adapter, as the command sees it. */
class Session {
  #run;
  #input;
  #output;
  #errors;
  #status;
  #answering = false;
  #failed = false;
  ended = false;

  /**
   * @param {Run} run
   * @param {string} relay its process id
   */
  constructor(run, relay) {
    /** @type {number[]} */
    const opened = [];
    try {
      for (const [stream, mode] of [O_RDONLY, O_WRONLY, O_WRONLY, O_RDWR].entries()) {
        opened.push(fs.openSync(`/proc/${relay}/fd/${stream}`, mode | O_NONBLOCK));
      }
    } catch (error) {
      opened.forEach((descriptor) => fs.closeSync(descriptor));
      throw error;
    }
    this.#run = run;
    this.#input = new net.Socket({ fd: opened[0], writable: false });
    this.#output = new net.Socket({ fd: opened[1], readable: false });
    this.#errors = opened[2];
    this.#status = opened[3];
    // The command closes the input to end an adapter, and also when it gives up on a reply.
    this.#input.on('end', () => this.end(0));
    this.#output.on('error', () => this.end(0));
  }

  async serve() {
    this.#output.write(this.#run.adapter.firstLine);
    for await (const line of linesOf(this.#input)) {
      this.#answering = true;
      const reply = await runAs(this, () => this.#answer(line));
      this.#answering = false;
      if (this.ended) return;
      this.#output.write(reply);
    }
  }

  /**
   * Only the command says what is a hang. While it still waits, a read that was stopped is made
   * again with twice the time.
   * @param {string} line
   */
  async #answer(line) {
    for (let limit = this.#run.limit; !this.ended; limit *= 2) {
      try {
        return await this.#run.adapter.answer(line, (step, waited) => {
          if (this.ended) throw new Error('the reply is no longer wanted');
          // A timeout starts a thread, and cannot reach the work of a reader that waits.
          return waited ? step() : runWithin(step, limit);
        });
      } catch (error) {
        if (!this.ended && Object(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      }
      // The second turn is sure to have polled the input.
      await nextTurn();
      await nextTurn();
    }
    return '';
  }

  /**
   * @param {number} status
   * @param {unknown} [error]
   */
  crash(status, error) {
    const words = error === undefined ? '' : `${inspect(error).slice(0, 2000)}\n`;
    if (!this.ended) {
      this.#failed = true;
      this.#output.destroy();
      fs.writeSync(this.#errors, words);
      this.end(status);
    } else if (!this.#failed) {
      this.#run.lateCrash ??= words || `process.exit(${status})\n`;
    }
  }

  /** @param {number} status */
  end(status) {
    if (this.ended) return;
    this.ended = true;
    if (this.#answering && !this.#failed) {
      this.#failed = true;
      this.#run.limit = LIMIT_AFTER_A_HANG_MS;
    }
    fs.writeSync(this.#status, `${status & 0xff}\n`);
    fs.closeSync(this.#status);
    fs.closeSync(this.#errors);
    this.#input.destroy();
    this.#output.destroy();
    this.#run.sessions.delete(this);
  }
}

/** What the sessions of one command share. */
class Run {
  /** @type {Set<Session>} */
  sessions = new Set();
  /** @type {string | undefined} A crash that came when the command had let its adapter go. */
  lateCrash;

  /**
   * @param {Adapter} adapter
   * @param {number} limit milliseconds after which a read that never waits is stopped
   */
  constructor(adapter, limit) {
    this.adapter = adapter;
    this.limit = limit;
  }

  /** @param {net.Socket} starts a line for each relay that starts */
  async serve(starts) {
    for await (const relay of linesOf(starts)) {
      /** @type {Session} */
      let session;
      try {
        session = new Session(this, relay);
      } catch (error) {
        if (fs.existsSync(`/proc/${relay}/fd/0`)) throw error;
        continue; // The command has given up on it already.
      }
      this.sessions.add(session);
      session.serve().catch((error) => session.ended || session.crash(1, error));
    }
  }
}

/** Node makes only sockets, which no other process can open through /proc. */
function openPipe() {
  const fifo = path.join(os.tmpdir(), `splitcheck-relay-${process.pid}-${Math.random()}`);
  execFileSync('/bin/sh', ['-c', 'command -p mkfifo -m 600 "$0"', fifo]);
  try {
    return fs.openSync(fifo, O_RDWR);
  } finally {
    fs.unlinkSync(fifo);
  }
}

/**
 * Runs `command -- RELAY`.
 * @param {string[]} command
 * @param {Adapter} adapter
 * @param {number} limit milliseconds after which the command will have given up on a usual read
 * @returns {Promise<{ status: number, output: string }>}
 */
async function runCommand([program, ...words], adapter, limit) {
  const run = new Run(adapter, limit);
  const pipe = openPipe();
  const starts = new net.Socket({ fd: pipe, writable: false });
  const stopCatching = catchCrashes();
  /** @type {import('node:child_process').ChildProcessByStdio<null, Readable, Readable>=} */
  let child;
  try {
    child = spawn(program, [...words, '--', ...RELAY], {
      stdio: ['ignore', 'pipe', 'pipe'],
      env: { ...process.env, SPLITCHECK_RELAY: `/proc/${process.pid}/fd/${pipe}` },
    });
    let output = '';
    for (const stream of [child.stderr, child.stdout]) {
      stream.setEncoding('utf8').on('data', (text) => (output += text));
    }
    await Promise.race([once(child, 'close'), run.serve(starts)]);
    if (child.signalCode) output += `splitcheck was killed by ${child.signalCode}\n`;
    if (run.lateCrash)
      output += `crash: After its last reply, the reader failed:\n${run.lateCrash}`;
    return { status: (child.exitCode ?? 1) || Number(Boolean(run.lateCrash)), output };
  } finally {
    child?.kill();
    run.sessions.forEach((session) => session.end(0));
    starts.destroy();
    stopCatching();
  }
}

module.exports = { runCommand };
