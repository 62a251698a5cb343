// A reporter for Vitest and Jest that notes each test file as it ends, in the shape of Jest's JSON.
const { appendFileSync, writeFileSync } = require('fs')
const { join } = require('path')

/**
 * @param {string} name the file's path
 * @param {string} message why the file as a whole failed, if it did
 * @param {{status: string}[]} assertionResults
 */
function note(name, message, assertionResults) {
  const failed = message !== '' || assertionResults.some((test) => test.status === 'failed')
  const entry = { name, message, status: failed ? 'failed' : 'passed', assertionResults }
  appendFileSync(join(__dirname, 'journal.jsonl'), JSON.stringify(entry) + '\n')
}

/** @param {{name?: string, message: string, stack?: string}} error */
function describe(error) {
  return error.stack?.includes(error.message) ? error.stack : `${error.name}: ${error.message}`
}

/**
 * Hands the coverage thresholds to testvet, which judges them over all tiers.
 * @param {object | undefined} thresholds
 */
function takeThresholds(thresholds) {
  writeFileSync(join(__dirname, 'thresholds.json'), JSON.stringify(thresholds ?? {}))
}

/**
 * Gives each failed test what was logged from its own lines, and what no test's lines logged.
 * @param {{testFilePath: string, console?: {origin: string, message: string}[], testResults: {status: string, fullName: string, location?: {line: number}}[]}} file
 * @returns {{file: string, name: string, output: string}[]}
 */
function printedBy(file) {
  const starts = file.testResults.map((test) => test.location?.line ?? 0)
  const logs = (file.console ?? []).map(({ origin, message }) => {
    const line = parseInt(origin.split(`${file.testFilePath}:`).slice(1).pop() ?? '0', 10)
    return { message, start: starts.reduce((best, start) => (start <= line && start > best ? start : best), 0) }
  })
  return file.testResults.filter((test) => test.status === 'failed').map((test) => ({
    file: file.testFilePath,
    name: test.fullName,
    output: logs.filter(({ start }) => start === 0 || start === test.location?.line).map(({ message }) => message).join('\n'),
  }))
}

module.exports = class Journal {
  // Jest
  constructor(globalConfig) {
    this.printed = []
    if (globalConfig?.coverageThreshold) {
      takeThresholds(globalConfig.coverageThreshold)
      for (const key of Object.keys(globalConfig.coverageThreshold)) delete globalConfig.coverageThreshold[key]
    }
  }

  onRunComplete() {
    writeFileSync(join(__dirname, 'printed.json'), JSON.stringify(this.printed))
  }

  onTestResult(_test, file) {
    // An error that refers to itself, as those of axios and child_process do, would crash --json.
    for (const test of file.testResults) test.failureDetails = []
    this.printed.push(...printedBy(file))
    const tests = file.testResults.map(({ ancestorTitles, title, fullName, status, duration, failureMessages, location }) => (
      { ancestorTitles, title, fullName, status, duration, failureMessages, location }))
    note(file.testFilePath, file.testExecError ? file.failureMessage ?? '' : '', tests)
  }

  // Vitest
  onInit({ config }) {
    takeThresholds(config.coverage?.thresholds)
    if (config.coverage) config.coverage.thresholds = undefined
  }

  // Vitest 3 and later
  onTestModuleEnd(file) {
    const tests = [...file.children.allTests()].filter((test) => test.result().state !== 'pending').map((test) => {
      const ancestorTitles = []
      for (let suite = test.parent; suite.type === 'suite'; suite = suite.parent) ancestorTitles.unshift(suite.name)
      const { state, errors = [] } = test.result()
      return {
        ancestorTitles,
        title: test.name,
        status: state,
        duration: test.diagnostic()?.duration,
        failureMessages: errors.map(describe),
        location: test.location,
      }
    })
    note(file.moduleId, file.errors().map(describe).join('\n'), tests)
  }
}
