// Tells the probe which test is running, and reorders or repeats the tests, through the events that
// jest-circus sends to the test environment.
'use strict'

const Module = require('node:module')
const { probe } = require('./index.cjs')

probe.waitsForFile = true
probe.runner = /node_modules[\\/](@jest[\\/]|jest-(?!fetch|when|extended)|babel-jest|ts-jest|pretty-format|source-map-support|@sinonjs)/

/** @type {(entry: {name: string, parent?: object}) => string[]} */
const titlesOf = (entry) => (entry.parent ? [...titlesOf(entry.parent), entry.name] : [])

/** @type {(block: {children: any[]}, filter?: RegExp) => void} */
function arrange(block, filter) {
  block.children = block.children.flatMap((child) => {
    if (child.children) arrange(child, filter)
    const runs = !child.children && !child.concurrent && child.mode !== 'skip' && (!filter || filter.test(titlesOf(child).join(' ')))
    return runs ? Array.from({ length: probe.repeat }, (_, round) => (round ? { ...child, errors: [], retryReasons: [], round } : child)) : [child]
  })
  if (probe.reverse) block.children.reverse()
}

/** @type {(environment: any, file: string) => void} */
function listen(environment, file) {
  const own = environment.handleTestEvent?.bind(environment)
  probe.begin(file)
  environment.handleTestEvent = (event, state) => {
    if (event.name === 'run_start') arrange(state.rootDescribeBlock, state.testNamePattern)
    if (event.name === 'test_done' || event.name === 'test_skip') probe.begin(file)
    if (event.name === 'test_start') {
      probe.begin(file, titlesOf(event.test), event.test.round)
      // A repetition is held to the same snapshots, not to further ones.
      const snapshots = environment.global[Symbol.for('$$jest-matchers-object')]?.state?.snapshotState
      for (const name of event.test.round ? (snapshots?._counters?.keys() ?? []) : []) {
        if (name.startsWith(titlesOf(event.test).join(' '))) snapshots._counters.delete(name)
      }
    }
    return own?.(event, state)
  }
}

const load = Module._load
Module._load = function (request, ...rest) {
  const loaded = load.call(this, request, ...rest)
  if (!/jest-circus[\\/](build[\\/])?runner\.js$/.test(request)) return loaded
  return (globalConfig, config, environment, runtime, file, ...more) => {
    listen(environment, file)
    return (loaded.default ?? loaded)(globalConfig, config, environment, runtime, file, ...more)
  }
}
