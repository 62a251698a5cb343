// A Mocha reporter that writes testvet's events.
const { appendFileSync } = require('fs')
const { join } = require('path')

/**
 * @typedef {object} Runnable a test or a hook
 * @property {string} title
 * @property {string} [type]
 * @property {string} [file]
 * @property {string} [state]
 * @property {number} [duration]
 * @property {Suite} [parent]
 * @property {{currentTest?: Runnable}} [ctx]
 * @property {() => string[]} titlePath
 * @typedef {{file?: string, root: boolean, tests?: Runnable[], suites?: Suite[], titlePath: () => string[]}} Suite
 */

const MAX_OUTPUT = 16384

/** @param {object} event */
const write = (event) => appendFileSync(join(__dirname, 'events.jsonl'), JSON.stringify(event) + '\n')

/** @param {Runnable} test */
const place = (test) => ({ file: test.file ?? test.parent?.file ?? '', titles: test.titlePath() })

/** @param {{name?: string, message?: string, stack?: string, cause?: any}} error */
function describe(error) {
  const own = error.stack?.includes(error.message ?? '') ? error.stack : `${error.name}: ${error.message}\n${error.stack ?? ''}`
  return error.cause?.message ? `${own}\nCaused by: ${error.cause.message}` : own
}

module.exports = function Reporter(runner) {
  let output = ''
  let retries = []
  /** @type {object | undefined} the last test's event, held back since a hook after it may still fail it */
  let held
  const ended = new Set()
  const release = () => {
    if (held) write(held)
    held = undefined
  }
  /** @param {Runnable} test @param {object} outcome */
  const end = (test, outcome) => {
    const event = { event: 'test', ...place(test), ms: test.duration, retries, output, ...outcome }
    const key = JSON.stringify(place(test))
    if (!(outcome.status === 'failed' && held?.status === 'passed' && key === JSON.stringify({ file: held.file, titles: held.titles }))) release()
    ended.add(key)
    held = event
    retries = []
  }

  for (const stream of [process.stdout, process.stderr]) {
    const print = stream.write
    stream.write = function (chunk, ...rest) {
      output = (output + chunk).slice(-MAX_OUTPUT)
      return print.call(this, chunk, ...rest)
    }
  }
  process.on('exit', release)
  write({ testvetEvents: 1, runner: 'mocha' })

  runner.on('test', (test) => {
    release()
    output = ''
    if (retries.length === 0) write({ event: 'start', ...place(test) })
  })
  runner.on('retry', (_test, error) => retries.push(describe(error)))
  runner.on('pass', (test) => end(test, { status: 'passed' }))
  runner.on('pending', (test) => end(test, { status: 'skipped' }))
  runner.on('fail', (runnable, error) => {
    const outcome = { status: 'failed', failures: [describe(error)] }
    const hook = runnable.type === 'hook' && /^"(before|after) (?:all|each)" hook.*?(?: for "(.*)")?$/s.exec(runnable.title)
    if (runnable.type === 'test') return end(runnable, outcome)
    if (!hook) return write({ event: 'error', failures: [`Uncaught Exception\n${outcome.failures[0]}`] })
    const phase = hook[1] === 'before' ? 'setup' : 'teardown'
    const suite = runnable.titlePath().slice(0, -1)
    const test = runnable.title.includes(' each"') ? runnable.ctx?.currentTest : undefined
    // A hook that runs once is its suite's failure.
    const file = runnable.file ?? runnable.parent?.file ?? runnable.ctx?.currentTest?.file
    end(test?.titlePath ? test : { file, titlePath: () => (runnable.title.includes(' each"') && hook[2] ? [...suite, hook[2]] : suite) }, { ...outcome, phase })
    if (runnable.parent) runnable.parent.failedInHook = true
  })
  runner.on('suite end', function block(suite, isInner) {
    if (!suite.failedInHook && isInner !== true) return
    for (const test of suite.tests ?? []) {
      const isChosen = runner._grep.test(test.fullTitle()) !== Boolean(runner._invert)
      if (isChosen && !ended.has(JSON.stringify(place(test)))) end(test, { status: 'blocked' })
    }
    for (const inner of suite.suites ?? []) block(inner, true)
  })
  runner.on('end', () => {
    release()
    write({ event: 'end' })
  })
}
