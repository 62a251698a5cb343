// Tells the probe which test is running, and reorders or repeats the tests, through Mocha's Runner.
'use strict'

const Module = require('node:module')
const { probe } = require('./index.cjs')

probe.runner = /node_modules[\\/](mocha|ts-node|tsx|@babel|pirates|esbuild)[\\/]/

/** @type {(suite: any, filter: RegExp) => void} */
function arrange(suite, filter) {
  suite.tests = suite.tests.flatMap((test) => {
    const times = test.pending || !filter.test(test.fullTitle()) ? 1 : probe.repeat
    return Array.from({ length: times }, (_, round) => (round ? Object.assign(test.clone(), { round }) : test))
  })
  suite.suites.forEach((child) => arrange(child, filter))
  if (probe.reverse) {
    suite.tests.reverse()
    suite.suites.reverse()
  }
}

/** @type {(Runner: Function) => void} */
function listen(Runner) {
  const { run } = Runner.prototype
  Runner.prototype.run = function (...args) {
    this.once('start', () => {
      arrange(this.suite, new RegExp(this._invert ? '' : this._grep.source))
      this.total = this.grepTotal(this.suite)
    })
    this.on('suite', (suite) => probe.begin(suite.file ?? ''))
    this.on('test', (test) => probe.begin(test.file ?? '', test.titlePath(), test.round))
    return run.apply(this, args)
  }
}

const load = Module._load
Module._load = function (...args) {
  const loaded = load.apply(this, args)
  const Runner = /runner(\.c?js)?$/.test(args[0]) && (loaded.Runner ?? loaded)
  if (Runner?.prototype?.grepTotal) {
    Module._load = load
    listen(Runner)
  }
  return loaded
}
