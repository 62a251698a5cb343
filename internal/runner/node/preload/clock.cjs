// Shifts the clock for all code. It keeps running, and only ever steps forward.
'use strict'

const fs = require('node:fs')
const { amountOf, conditions, place, probe, reach, wrap } = require('./core.cjs')

const { now: realNow } = Date
let shift = amountOf('shift')
const boundary = conditions.get('boundary')
let crossing = 0

/**
 * At a test's first reading the clock is put just before a boundary, and a later reading finds it past.
 * @returns {number}
 */
function readClock() {
  if ((conditions.has('observe') || boundary) && probe.test.readings < 200 && reach('clock') && ++probe.test.readings && boundary) {
    const [period, zone] = boundary.places.map(Number)
    const now = realNow() + shift
    const mayJump = period <= 1000 || crossing === 0 || (probe.test.name !== '' && probe.testsBegun > 1)
    if (probe.test.readings === 1 && mayJump) {
      crossing = Math.ceil((now + zone + 5) / period) * period - zone
      shift += crossing - 5 - now
    } else if (probe.test.readings > Number(boundary.amount)) {
      shift += Math.max(0, crossing - now)
    }
  }
  return realNow() + shift
}

if (shift) {
  // Files are stamped by the real clock.
  /** @type {(stats: any) => any} */
  const shifted = (stats) => {
    for (const time of typeof stats?.mtimeMs === 'number' ? ['atime', 'mtime', 'ctime', 'birthtime'] : []) {
      stats[time] = new Date((stats[time + 'Ms'] += shift))
    }
    return stats
  }
  for (const name of ['stat', 'lstat', 'fstat']) {
    wrap(fs, name + 'Sync', (call) => (place() ? shifted(call()) : call()))
    wrap(fs.promises, name, (call) => (place() ? call().then(shifted) : call()))
    wrap(fs, name, (call, args) => {
      const callback = args.at(-1)
      if (typeof callback === 'function' && place()) args[args.length - 1] = (error, stats) => callback(error, shifted(stats))
      return call()
    })
  }
  for (const [owner, name] of [[fs, 'utimes'], [fs, 'utimesSync'], [fs.promises, 'utimes']]) {
    wrap(owner, name, (call, args) => {
      for (const i of place() ? [1, 2] : []) args[i] = (typeof args[i] === 'object' ? args[i] / 1000 : Number(args[i])) - shift / 1000
      return call()
    })
  }
  Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + shift, configurable: true })
}

/** @type {(global: typeof globalThis) => void} */
module.exports = (global) => {
  const RealDate = global.Date
  wrap(RealDate, 'now', readClock)
  global.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(readClock()).toString(),
    construct: (_, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [readClock()], target),
  })
}
