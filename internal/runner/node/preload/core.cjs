// What the parts of the preload share: the conditions, the running test, the trace, and the place in
// the project for which a call is made. Package condition defines the formats.
'use strict'

const fs = require('node:fs')
const Module = require('node:module')
const path = require('node:path')
const url = require('node:url')
const vm = require('node:vm')

const { openSync, writeSync } = fs
const { bigint: nanoseconds } = process.hrtime
const elapsed = () => Number(nanoseconds()) / 1e6

/** @type {Map<string, {amount: string, places: string[]}>} */
const conditions = new Map()
for (const line of (process.env.TESTVET_PROBE || '').split('\n')) {
  const [how, amount, ...places] = line.split('\t')
  conditions.set(how, { amount, places })
}
/** @type {(how: string) => number} */
const amountOf = (how) => Number(conditions.get(how)?.amount ?? 0)
const root = (conditions.get('root')?.amount ?? process.cwd()) + path.sep
let traceHandle
try {
  traceHandle = conditions.has('observe') && openSync(conditions.get('observe').amount, 'a')
} catch {} // a process that outlives its trial has nobody to tell

/**
 * One execution of a test, or the code around the tests if its name is empty.
 * @type {(file: string, name: string, round: number) => object}
 */
const execution = (file, name, round) => ({
  file, name, round, begun: elapsed(), traced: new Set(), delays: new Map(), added: 0, addedUntil: 0, edged: new Set(), draws: 0, generator: undefined, readings: 0,
})

const probe = {
  test: execution('', '', 0),
  testsBegun: 0,
  /** Matches the files of the runner, whose calls are left alone. */
  runner: /^$/,
  /** Set by a runner that runs tests in other processes: in its own, looks at the stack would be wasted. */
  waitsForFile: false,
  /** Called before each event, for a runner that cannot say when a repetition begins. */
  refresh() {},
  /** Called before a file's code is compiled. */
  compiling() {},
  /** @type {object[]} the global objects of this thread */
  globals: [globalThis],
  reverse: conditions.has('reverse'),
  repeat: amountOf('repeat') || 1,
  /** @type {(file: string, titles?: string[], round?: number) => void} */
  begin(file, titles = [], round = 0) {
    probe.test = execution(file, titles.join(' > '), round)
    probe.testsBegun += titles.length > 0 ? 1 : 0
  },
}

/** @type {(event: string, detail: string) => void} */
function trace(event, detail) {
  const line = [probe.test.file, probe.test.name, event, detail].map((field) => field.replace(/\s/g, ' ')).join('\t')
  if (traceHandle && !probe.test.traced.has(line)) {
    probe.test.traced.add(line)
    writeSync(traceHandle, line + '\n')
  }
}

/**
 * Replaces a function, keeping its properties.
 * @type {(owner: object, name: string, around: (call: () => any, args: any[], self: any) => any) => void}
 */
function wrap(owner, name, around) {
  if (typeof owner[name] === 'function') {
    owner[name] = new Proxy(owner[name], { apply: (real, self, args) => around(() => Reflect.apply(real, self, args), args, self) })
  }
}

/** @type {Map<string, string | import('node:module').SourceMap>} */
const compiled = new Map()
/** @type {(name: string) => string} */
const pathOf = (name) => (name.startsWith('file:') ? url.fileURLToPath(name) : path.normalize(name))
/** @type {(file: string) => boolean} */
const inProject = (file) => file.startsWith(root) && !file.includes(`${path.sep}node_modules${path.sep}`, root.length - 1)

/** @type {(code: unknown, options: any) => void} */
function remember(code, options) {
  probe.compiling()
  const file = pathOf(String(options?.filename ?? options))
  if (typeof code === 'string' && inProject(file)) compiled.set(file, code)
}
wrap(vm, 'runInThisContext', (call, [code, options]) => (remember(code, options), call()))
wrap(vm, 'runInContext', (call, [code, , options]) => (remember(code, options), call()))
wrap(vm, 'compileFunction', (call, [code, , options]) => (remember(code, options), call()))
vm.Script = new Proxy(vm.Script, { construct: (real, args, target) => (remember(args[0], args[1]), Reflect.construct(real, args, target)) })

/** @type {(file: string, frame: NodeJS.CallSite) => number} */
function sourceLine(file, frame) {
  let map = compiled.get(file) ?? Module.findSourceMap(file)
  if (typeof map === 'string') {
    const [, inline] = /^sourceMappingURL=data:[^,]*base64,([\w+/=]+)/.exec(map.slice(map.lastIndexOf('sourceMappingURL='))) ?? []
    compiled.set(file, (map = inline && new Module.SourceMap(JSON.parse(Buffer.from(inline, 'base64').toString()))))
  }
  const line = map?.findEntry(frame.getLineNumber() - 1, frame.getColumnNumber() - 1).originalLine
  return line === undefined ? frame.getLineNumber() : line + 1
}

let looking = false

/** @returns {string} as "src/cart.ts:12", or "" for a call that the runner or Node makes */
function place() {
  if (looking || (probe.waitsForFile && !probe.test.file)) return ''
  const { prepareStackTrace, stackTraceLimit } = Error
  try {
    looking = true
    Error.prepareStackTrace = (_, frames) => frames
    Error.stackTraceLimit = 30
    for (const frame of new Error().stack) {
      const name = frame.getFileName() ?? 'node:'
      if (name.startsWith('node:internal/modules/') || probe.runner.test(name)) break
      const file = name.startsWith('node:') ? '' : pathOf(name)
      if (inProject(file) && !file.startsWith(__dirname)) {
        probe.refresh()
        return `${file.slice(root.length).replaceAll(path.sep, '/')}:${sourceLine(file, frame)}`
      }
    }
  } catch { // a frozen Error or a broken source map must not fail a test
  } finally {
    Reflect.set(Error, 'prepareStackTrace', prepareStackTrace)
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit)
    looking = false
  }
  return ''
}

/** @type {(event: string) => string} */
function reach(event) {
  const at = place()
  if (at) trace(event, at)
  return at
}

/** @type {(how: string, at: string) => boolean} */
function applies(how, at) {
  const places = conditions.get(how)?.places
  return at !== '' && places !== undefined && (places.length === 0 || places.includes(at))
}

/** @type {(milliseconds: number) => void} */
const block = (milliseconds) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds)

module.exports = { amountOf, applies, block, conditions, elapsed, pathOf, place, probe, reach, trace, wrap }
