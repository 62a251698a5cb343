// A reporter for node:test that writes testvet's events.
const { appendFileSync } = require('node:fs')
const { join, resolve } = require('node:path')
const { fileURLToPath } = require('node:url')

/**
 * @typedef {object} TestEvent
 * @property {string} name
 * @property {number} nesting
 * @property {string} [file]
 * @property {number} [line]
 * @property {string | boolean} [skip]
 * @property {string | boolean} [todo]
 * @property {{type?: string, duration_ms: number, error?: TestError}} [details]
 * @typedef {Error & {failureType?: string, cause?: any}} TestError
 */

const MAX_OUTPUT = 16384

/** @param {object} event @param {string} name */
const write = (event, name = 'events.jsonl') => appendFileSync(join(__dirname, name), JSON.stringify(event) + '\n')

/** @param {string | undefined} file */
const pathOf = (file) => (file?.startsWith('file:') ? fileURLToPath(file) : resolve(file ?? ''))

/** @param {TestEvent} data */
const isFile = (data) => data.nesting === 0 && resolve(data.name) === pathOf(data.file)

/** @param {TestEvent} data */
const keyOf = (data) => [pathOf(data.file), data.line, data.nesting, data.name].join('\n')

/** @param {TestError} error */
function describe(error) {
  const own = error.cause ?? error
  if (!own.stack) return String(own.message ?? own)
  const text = own.stack.includes(own.message) ? own.stack : `${own.name}: ${own.message}\n${own.stack}`
  return own.cause?.message ? `${text}\nCaused by: ${own.cause.message}` : text
}

/** @param {TestError} error */
function phaseOf(error) {
  if (error.failureType !== 'hookFailed') return undefined
  return /running after/.test(error.message) ? 'teardown' : 'setup'
}

/**
 * @param {TestEvent} data
 * @param {{name: string, file: string, hasCases?: boolean}[]} path the test and what it lies in
 * @param {string} output
 */
function outcome(data, path, output) {
  const error = data.details?.error
  const own = { event: 'test', file: path[0].file, titles: path.map(({ name }) => name), ms: data.details?.duration_ms }
  if (pathOf(data.file) === own.file) own.line = data.line
  const reason = data.skip ?? data.todo
  if (reason !== undefined && reason !== false) return { ...own, status: 'skipped', reason: reason === true ? '' : reason }
  if (!error) return { ...own, status: 'passed' }
  if (error.failureType === 'cancelledByParent' && path.length > 1) return { ...own, status: 'blocked' }
  return { ...own, status: 'failed', failures: [describe(error)], phase: phaseOf(error), timedOut: error.failureType === 'testTimeoutFailure', output }
}

/** @param {AsyncIterable<{type: string, data: TestEvent & {message?: string}}>} events */
module.exports = async function* report(events) {
  write({ testvetEvents: 1, runner: 'node:test' })
  const path = []
  const printed = new Map()
  const reported = new Set()
  const running = new Map()
  let failed = false
  for await (const { type, data } of events) {
    if (type === 'test:dequeue' && !isFile(data)) running.set(keyOf(data), data)
    if (type === 'test:pass' || type === 'test:fail') running.delete(keyOf(data))
    failed ||= type === 'test:fail' && isFile(data)
    if (type === 'test:stdout' || type === 'test:stderr') {
      printed.set(pathOf(data.file), ((printed.get(pathOf(data.file)) ?? '') + data.message).slice(-MAX_OUTPUT))
    } else if (type === 'test:diagnostic' && /generated asynchronous activity after/.test(data.message)) {
      write({ event: 'error', failures: [`Uncaught Exception\n${data.message}`] })
    } else if (type === 'test:complete' && isFile(data) && !data.details?.error) {
      write({ file: pathOf(data.file) }, 'passed.jsonl')
    } else if (type === 'test:start') {
      path.length = data.nesting
      if (data.nesting > 0) path[data.nesting - 1].hasCases = true
      path.push({ name: data.name, file: pathOf(data.file) })
    } else if ((type === 'test:pass' || type === 'test:fail') && isFile(data)) {
      const file = pathOf(data.file)
      const error = data.details?.error
      const failures = error && [printed.get(file) || describe(error)]
      if (error) write({ event: 'test', file, status: 'failed', failures, phase: reported.has(file) ? 'teardown' : 'load', timedOut: error.failureType === 'testTimeoutFailure' })
    } else if (type === 'test:pass' || type === 'test:fail') {
      const around = path.slice(0, data.nesting + 1)
      const isOwnFailure = data.details?.error && !['subtestsFailed', 'cancelledByParent'].includes(data.details.error.failureType)
      const isGroup = data.details?.type === 'suite' || around[data.nesting].hasCases
      reported.add(around[0].file)
      if (!isGroup || isOwnFailure || (data.skip && !around[data.nesting].hasCases)) write(outcome(data, around, printed.get(around[0].file) ?? ''))
    }
  }
  // Node passes a file whose process exits with 0 in the middle of a test.
  for (const { name, file } of failed ? [] : running.values()) {
    write({ event: 'error', failures: [`"${name}" in ${pathOf(file)} never ended, so the tests behind it did not run; look for process.exit`] })
  }
  write({ event: 'end' })
  yield ''
}
