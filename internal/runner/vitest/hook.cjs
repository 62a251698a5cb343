// Tells the probe which test is running, and reorders or repeats the tests. Vitest keeps the current
// task in its worker's state, which needs no change to the project's config to watch.
'use strict'

const { probe, trace } = require('./index.cjs')

probe.waitsForFile = true
probe.runner = /node_modules[\\/](@vitest[\\/]|vitest[\\/]|vite[\\/]|vite-node|tinypool|tinyspy|rolldown|rollup|esbuild)/

/** @type {(task: {name: string, suite?: object}) => string[]} */
const titlesOf = (task) => (task && !task.filepath && task.name !== '' ? [...titlesOf(task.suite), task.name] : [])

const seen = new WeakSet()
let running

/** Repetitions share one task and one result, so the trace says which of them failed. */
probe.refresh = () => {
  const { errors = [], repeatCount = 0 } = running?.task.result ?? {}
  if (running && errors.length > running.errors) {
    running.errors = errors.length
    trace('failed', String(running.round))
  }
  if (running && repeatCount !== running.round) probe.begin(running.file, titlesOf(running.task), (running.round = repeatCount))
}

/** @type {(task: any, file: string) => void} */
function enter(task, file) {
  probe.refresh()
  running = task && !task.tasks ? { task, file, round: 0, errors: 0 } : undefined
  probe.begin(file, running && titlesOf(task))
  if (running && probe.repeat > 1 && !task.fails) task.repeats = probe.repeat - 1
  if (task?.tasks?.length > 0 && probe.reverse && !seen.has(task)) {
    seen.add(task)
    task.tasks.reverse()
  }
}

probe.compiling = () => {
  for (const { __vitest_worker__: worker } of probe.globals) {
    if (worker?.current && !seen.has(worker)) {
      seen.add(worker)
      let current = worker.current
      Object.defineProperty(worker, 'current', { get: () => current, set: (task) => enter((current = task), task?.file?.filepath ?? worker.filepath) })
      enter(current, worker.filepath)
    }
  }
}
