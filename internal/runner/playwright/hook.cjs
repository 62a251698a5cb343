// Tells the probe which test is running, and makes the browser's requests for data late.
'use strict'

const Module = require('node:module')
const { probe, trace, conditions } = require('./index.cjs')
const { lateness } = require('./timing.cjs')

const { setTimeout: later } = require('node:timers')

probe.runner = /node_modules[\\/](playwright|playwright-core|@playwright)[\\/]/

let infoOfTest = () => undefined
let running

probe.refresh = () => {
  let info
  try {
    info = infoOfTest()
  } catch {} // it throws outside a test
  if (info && info !== running) probe.begin(info.file, info.titlePath.slice(1))
  running = info
}

/** A request's place is its path, without what differs from run to run. @type {(route: any) => Promise<void>} */
async function delay(route) {
  const request = route.request()
  if (['fetch', 'xhr'].includes(request.resourceType())) {
    const at = new URL(request.url()).pathname.replace(/[^/]*\d[^/]*/g, '*')
    probe.refresh()
    trace('net', at)
    const late = lateness('net', at)
    if (late) await new Promise((resolve) => later(resolve, late))
  }
  await route.fallback().catch(() => {}) // the page may have closed meanwhile
}

const watched = new WeakSet()
const load = Module._load
Module._load = function (...args) {
  const loaded = load.apply(this, args)
  if (probe.runner.test(args[1]?.filename ?? '') && typeof loaded?.chromium?.launch === 'function') {
    if (typeof loaded.test?.info === 'function') infoOfTest = loaded.test.info
    const instrumentation = loaded.chromium._instrumentation
    if (instrumentation && !watched.has(instrumentation) && conditions.has('observe')) {
      watched.add(instrumentation)
      instrumentation.addListener({ runAfterCreateBrowserContext: (context) => context.route('**/*', delay) })
    }
  }
  return loaded
}
