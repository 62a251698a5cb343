// Preloaded into every Node process of a trial, by a runner's hook that says when a test begins and
// which code is the runner's. It imposes the conditions in TESTVET_PROBE on the project's code.
'use strict'

const Module = require('node:module')
const vm = require('node:vm')
const core = require('./core.cjs')

const onlyWatches = core.conditions.has('watchdog')
const patches = onlyWatches ? [] : [require('./clock.cjs'), require('./random.cjs')]
require(onlyWatches ? './watchdog.cjs' : './timing.cjs')

/** Each context has a Date and a Math of its own. @type {(global: typeof globalThis) => void} */
const enter = (global) => patches.forEach((patch) => patch(global))

enter(globalThis)
core.wrap(vm, 'createContext', (call, [sandbox]) => {
  const isNew = typeof sandbox !== 'object' || !vm.isContext(sandbox)
  const context = call()
  if (isNew && !core.place()) {
    core.probe.globals = [globalThis, vm.runInContext('this', context)]
    enter(core.probe.globals[1])
  }
  return context
})
Module.syncBuiltinESMExports()

module.exports = core
