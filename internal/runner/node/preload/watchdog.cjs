// Just before the process is ended for its time, notes which test has long been running, and where it stands.
'use strict'

const { Worker, isMainThread } = require('node:worker_threads')
const { amountOf, conditions, elapsed, place, probe, trace } = require('./core.cjs')

process[Symbol.for('testvet.hung')] = () => {
  if (probe.test.name && elapsed() - probe.test.begun > amountOf('watchdog') / 4) trace('hung', place())
}

// Only the inspector can interrupt a loop, and only from another thread.
const watch = `setTimeout(() => {
  const session = new (require('node:inspector').Session)()
  session.connectToMainThread()
  session.post('Runtime.evaluate', { expression: "process[Symbol.for('testvet.hung')]()" })
  setTimeout(() => {}, 60_000)
}, ${Number(conditions.get('watchdog').places[0])} - Date.now())`

const { begin } = probe
probe.begin = (...args) => {
  probe.begin = begin
  if (isMainThread) new Worker(watch, { eval: true, env: {}, execArgv: [] }).on('error', () => {}).unref()
  begin(...args)
}
