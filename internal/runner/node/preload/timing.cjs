// Makes timers, files, connections and background work late.
'use strict'

const fs = require('node:fs')
const { amountOf, applies, block, elapsed, place, probe, reach, trace, wrap } = require('./core.cjs')
const { usePaths } = require('./sharing.cjs')

const { setTimeout: later } = require('node:timers')

/**
 * How many milliseconds late an event is. A place adds at most two delays to a test's time, and all
 * places ten, so that a generous limit holds. Delays that overlap cost nothing more.
 * @type {(event: string, at: string) => number}
 */
function lateness(event, at) {
  if (!applies(event, at)) return 0
  const delay = amountOf(event) / 1000
  const end = elapsed() + delay
  const before = probe.test.delays.get(event + at) ?? { added: 0, until: 0 }
  const added = before.added + Math.min(delay, end - before.until)
  const total = probe.test.added + Math.min(delay, end - probe.test.addedUntil)
  if (added > 2 * delay || total > 10 * delay) return 0
  probe.test.delays.set(event + at, { added, until: end })
  Object.assign(probe.test, { added: total, addedUntil: end })
  return delay
}

/** How many of the project's computations are running in the thread pool. */
let computing = 0

/**
 * Also waits for those, for up to eight delays: a busy machine slows them, which would hide the delay.
 * @type {(milliseconds: number, call: () => void, end?: number) => void}
 */
function startLate(milliseconds, call, end = elapsed() + 8 * milliseconds) {
  later(() => (computing > 0 && elapsed() < end ? startLate(5, call, end) : call()), milliseconds)
}

/** @type {(milliseconds: number, call: () => any) => any} */
const promisedLate = (milliseconds, call) => (milliseconds ? new Promise((resolve) => startLate(milliseconds, resolve)).then(call) : call())

// The loop is blocked after a timer's callback. Unlike a longer timer, that keeps the order that Node guarantees.
for (const owner of [globalThis, require('node:timers')]) {
  for (const name of ['setTimeout', 'setInterval']) {
    wrap(owner, name, (call, args) => {
      const [callback] = args
      const at = reach('timer')
      if (typeof callback === 'function' && applies('timer', at)) {
        args[0] = function (...values) {
          Reflect.apply(callback, this, values)
          block(lateness('timer', at))
        }
      }
      return call()
    })
  }
}
wrap(require('node:timers/promises'), 'setTimeout', (call) => {
  const at = reach('timer')
  return applies('timer', at) ? call().finally(() => block(lateness('timer', at))) : call()
})

const net = require('node:net')
wrap(net.Socket.prototype, 'connect', (call, _, socket) => {
  const at = reach('net')
  if (at || probe.test.name) trace('connect', '')
  const delay = lateness('net', at)
  if (!delay) return call()
  socket.connecting = true // so that it holds back what is written meanwhile
  startLate(delay, () => socket.destroyed || call())
  return socket
})
wrap(globalThis, 'fetch', (call) => promisedLate(lateness('net', reach('net')), call))

const crypto = require('node:crypto')
const childProcess = require('node:child_process')
for (const [owner, names] of [
  [crypto, 'generateKey generateKeyPair hkdf pbkdf2 randomBytes randomFill scrypt sign verify'],
  [require('node:zlib'), 'brotliCompress brotliDecompress deflate deflateRaw gunzip gzip inflate inflateRaw unzip'],
  [childProcess, 'exec execFile'],
]) {
  for (const name of names.split(' ')) {
    wrap(owner, name, (call, args) => {
      const callback = args.at(-1)
      const at = typeof callback === 'function' ? reach('work') : ''
      if (!at) return call()
      const computes = owner === childProcess ? 0 : 1
      args[args.length - 1] = (...values) => {
        computing -= computes
        const delay = lateness('work', at)
        return delay ? void later(callback, delay, ...values) : callback(...values)
      }
      const started = call()
      computing += computes
      return started
    })
  }
}
for (const name of ['exec', 'execFile', 'execFileSync', 'execSync', 'fork', 'spawn', 'spawnSync']) {
  wrap(childProcess, name, (call) => (reach('spawn'), call()))
}

// It is the start of a call that comes late: a late callback alone misses a write that nobody awaits.
for (const name of 'access appendFile copyFile cp exists lstat mkdir open readFile readdir rename rm rmdir stat symlink truncate unlink writeFile'.split(' ')) {
  /** @type {(args: any[]) => number} */
  const delayOf = (args) => {
    const at = reach('file')
    if (at) usePaths(name, args)
    return args[0] ? lateness('file', at) : 0 // Node refuses a missing path at once
  }
  wrap(fs, name + 'Sync', (call, args) => (place() && usePaths(name, args), call()))
  wrap(fs.promises, name, (call, args) => promisedLate(delayOf(args), call))
  wrap(fs, name, (call, args) => {
    const delay = typeof args.at(-1) === 'function' ? delayOf(args) : 0
    return delay ? startLate(delay, call) : call()
  })
}
for (const name of ['createReadStream', 'createWriteStream']) {
  wrap(fs, name, (call, args) => {
    const at = reach('file')
    if (at) usePaths(name, args)
    const delay = lateness('file', at)
    const stream = call()
    if (delay) wrap(stream, '_construct', (open) => void later(open, delay))
    return stream
  })
}

module.exports = { lateness }
