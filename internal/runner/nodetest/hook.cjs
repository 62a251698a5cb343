// Tells the probe which test is running. node:test runs each test in an async resource of its own,
// which is the test itself.
'use strict'

const { AsyncResource } = require('node:async_hooks')
const { probe, wrap } = require('./index.cjs')

probe.runner = /node_modules[\\/](ts-node|tsx|esbuild)[\\/]/

/** @type {(test: {name: string, parent?: object}) => string[]} */
const titlesOf = (test) => (test.parent ? [...titlesOf(test.parent), test.name] : [])

let running
if (process.env.NODE_TEST_CONTEXT) {
  probe.begin(process.argv[1] ?? '')
  wrap(AsyncResource.prototype, 'runInAsyncScope', (call, _, resource) => {
    if (resource.constructor.name === 'Test' && resource !== running) probe.begin(process.argv[1], titlesOf((running = resource)))
    return call()
  })
}
